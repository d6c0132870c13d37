import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { SettingKey, SettingsFileKind } from "../../../../../core/settings/settings.ts";
import type { Result } from "../../data/api.ts";
import { useQuery, useRequest } from "../../data/hooks.ts";
import { Panel, selectedTab, Tabs, View } from "../../parts/layout.tsx";
import { Loaded } from "../../parts/request-state.tsx";
import { DetailList } from "../../parts/text.tsx";
import { type Draft, Setting } from "./setting.tsx";

const FILES: Record<SettingsFileKind, string> = { user: "Yours", project: "The repository's" };

const sectionOf = (key: string): string => /^(\w+)\./.exec(key)?.[1] ?? "general";

export function Settings(): JSX.Element {
  const file = selectedTab(FILES, useQuery().query.file, "user");
  const request = useRequest("config", {});
  // What is typed and not saved is kept here, by file and setting, so that it outlives a change of tab.
  const [drafts, setDrafts] = useState<Record<string, string | undefined>>({});
  const draftOf = (name: string): Draft => ({
    text: drafts[name],
    set: (text) => setDrafts((all) => ({ ...all, [name]: text })),
    drop: (sent) => setDrafts((all) => (all[name] === sent ? { ...all, [name]: undefined } : all)),
  });
  return (
    <View
      title="Settings"
      note="Each setting is saved by itself, and the file's comments stay"
      actions={<Tabs label="File" parameter="file" names={FILES} current={file} />}
    >
      <Loaded request={request}>
        {(config) => {
          const settings = Object.entries(config.settings).filter(([, { written }]) => file in written);
          const sections = [...new Set(settings.map(([key]) => sectionOf(key)))];
          return (
            <>
              <Locations config={config} file={file} />
              {sections.map((section) => (
                <Panel key={section} title={section}>
                  {settings
                    .filter(([key]) => sectionOf(key) === section)
                    .map(([key, setting]) => (
                      <Setting
                        key={`${file} ${key}`}
                        name={key as SettingKey}
                        setting={setting}
                        file={file}
                        draft={draftOf(`${file} ${key}`)}
                        onChanged={request.reload}
                      />
                    ))}
                </Panel>
              ))}
            </>
          );
        }}
      </Loaded>
    </View>
  );
}

function Locations({ config, file }: { config: Result<"config">; file: SettingsFileKind }): JSX.Element {
  const { address, secret } = config.knowledge_base;
  const daemon = useRequest("daemon/status", {}).value;
  const details = {
    File: config.files[file] ?? "None: the page was opened outside a repository",
    "Knowledge base": address,
    "Its secret": secret && `${secret.is_set ? "Set" : "Not set"}, in ${secret.variable}`,
    Daemon: daemon && (daemon.running ? "Running" : "Not running. It starts when it is needed"),
  };
  return (
    <div class="panel padded">
      <DetailList details={details} />
    </div>
  );
}
