// Bookmarks from X, as version 2 of its API gives them: one page of posts, or an array of pages.
// The API says "post" or "tweet" in its fields' names, depending on how it was asked.
import { decodeXML } from "entities/decode";
import * as z from "zod/mini";
import { clip, oneLine } from "../../../../core/text/text.ts";
import { tryParseJson } from "../../parse-json.ts";
import { POST_TITLE_CHARS_MAX } from "../limits.ts";
import type { LibrarySource, SourceSection } from "../source.ts";
import { NotASource, UnreadableSource } from "../unreadable.ts";
import { decodeSource } from "./decode.ts";
import type { SourceContent } from "./format.ts";

const optionalText = z.nullish(z.string());
const optionalList = <Item extends z.ZodMiniType>(item: Item) => z.nullish(z.array(item));

const postText = z.object({
  text: z.string(),
  entities: z.nullish(
    z.object({
      urls: optionalList(
        z.object({ url: optionalText, expanded_url: optionalText, unwound_url: optionalText }),
      ),
      hashtags: optionalList(z.object({ tag: z.string() })),
    }),
  ),
});
const references = optionalList(z.object({ type: z.string(), id: z.string() }));
const post = z.extend(postText, {
  id: z.string().check(z.regex(/^\d+$/)),
  author_id: optionalText,
  created_at: optionalText,
  /** The full text of a long post. For such a post, `text` holds only the start. */
  note_post: z.nullish(postText),
  note_tweet: z.nullish(postText),
  referenced_posts: references,
  referenced_tweets: references,
});
const user = z.object({ id: z.string(), name: z.string(), username: z.string() });
const page = z.object({
  data: optionalList(post),
  includes: z.nullish(
    z.object({ users: optionalList(user), posts: optionalList(post), tweets: optionalList(post) }),
  ),
});

type Post = z.infer<typeof post>;

type Users = Map<string, z.infer<typeof user>>;

/**
 * Fields that only X's API has. They distinguish a damaged export, which is reported, from unrelated JSON.
 */
const FIELD_OF_X = /"(edit_history_(post|tweet)_ids|note_(post|tweet)|referenced_(post|tweet)s)"/;
const SHORT_LINK = /https?:\/\/t\.co\/\w+/g;
const SAVE_THE_ANSWER =
  "Save the answer of GET /2/users/:id/bookmarks as it is, or an array of such answers.";
const NO_BOOKMARKS = new NotASource("it holds no bookmarks from X", SAVE_THE_ANSWER);

export function readBookmarks(content: SourceContent): LibrarySource[] {
  const pages = pagesIn(decodeSource(content));
  const posts = pages.flatMap(({ data }) => data ?? []);
  if (posts.length === 0) throw NO_BOOKMARKS;
  const users = new Map(pages.flatMap(({ includes }) => includes?.users ?? []).map((one) => [one.id, one]));
  const included = pages.flatMap(({ includes }) => includes?.posts ?? includes?.tweets ?? []);
  const quotations = new Map(included.map((one) => [one.id, quotationOf(one, users)]));
  return posts.map((one) => sourceOf(one, users, quotations));
}

function pagesIn(json: string): z.infer<typeof page>[] {
  const value = tryParseJson(json);
  const { data, error } = z.array(page).safeParse([value].flat());
  if (data) return data;
  if (!FIELD_OF_X.test(json)) throw NO_BOOKMARKS;
  if (value === undefined) throw new UnreadableSource("it is not valid JSON", SAVE_THE_ANSWER);
  const field = error?.issues[0]?.path.slice(Array.isArray(value) ? 0 : 1).join(".");
  throw new UnreadableSource(`its field ${field} is not as the API gives it`, SAVE_THE_ANSWER);
}

function sourceOf(post: Post, users: Users, quotations: ReadonlyMap<string, SourceSection>): LibrarySource {
  const quotedId = (post.referenced_posts ?? post.referenced_tweets)?.find(
    ({ type }) => type === "quoted",
  )?.id;
  const quotation = quotations.get(quotedId ?? "");
  const text = textOfPost(post);
  const tags = (noteOf(post)?.entities ?? post.entities)?.hashtags?.map(({ tag }) => tag);
  return {
    type: "bookmark",
    // The address omits the author's handle, which can change and is missing from some exports.
    address: `https://x.com/i/status/${post.id}`,
    title: clip(oneLine(text), POST_TITLE_CHARS_MAX) || `Post ${post.id}`,
    sections: [{ headings: [], text }, ...(quotation ? [quotation] : [])].filter((section) => section.text),
    tags,
    author: authorOf(post, users),
    published: post.created_at ?? undefined,
  };
}

function quotationOf(post: Post, users: Users): SourceSection {
  const author = authorOf(post, users);
  return { headings: [author ? `Quoted post by ${author}` : "Quoted post"], text: textOfPost(post) };
}

function authorOf({ author_id }: Post, users: Users): string | undefined {
  const author = users.get(author_id ?? "");
  return author && `${author.name} (@${author.username})`;
}

const noteOf = ({ note_post, note_tweet }: Post) => note_post ?? note_tweet;

/**
 * A post's text as it was written. The API escapes &, < and >, and replaces every link with a t.co link, so
 * both are undone.
 */
function textOfPost(post: Post): string {
  const [{ text, entities }, note] = [post, noteOf(post)];
  const links = [...(entities?.urls ?? []), ...(note?.entities?.urls ?? [])];
  const targets = new Map(links.map((link) => [link.url, link.unwound_url ?? link.expanded_url]));
  const words = decodeXML(note?.text ?? text).trim();
  return words.replace(SHORT_LINK, (link) => targets.get(link) ?? link);
}
