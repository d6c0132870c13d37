// An SVG chart of one value per day and series, drawn as bars or lines.
import type { JSX } from "preact";
import { Table } from "./layout.tsx";
import { Paged } from "./paging.tsx";
import type { Tone } from "./text.tsx";

export interface Series {
  name: string;
  tone: Tone;
  /** Null where nothing was measured. */
  values: (number | null)[];
}

interface ChartProps {
  title: string;
  /** With "bars", the series are stacked. */
  kind: "bars" | "lines";
  days: string[];
  series: Series[];
  unit?: string;
  /** The top of the scale. By default it is the highest value, rounded up. */
  top?: number;
}

const SIDE = 100;
const BAR_SHARE = 0.7;
const ROUND_FACTORS = [1, 2, 4, 6, 8, 10];

export function Chart({ title, kind, days, series, unit = "", top }: ChartProps): JSX.Element {
  const valuesOn = (day: number): number[] => series.map(({ values }) => values[day] ?? 0);
  const peaks = days.map((_, day) => (kind === "bars" ? sum(valuesOn(day)) : Math.max(...valuesOn(day))));
  const max = top ?? roundedUp(Math.max(...peaks));
  const heightOf = (value: number): number => (value / max) * SIDE;
  const shown = (value: number | null | undefined): string =>
    typeof value === "number" ? `${Math.round(value)}${unit}` : "-";
  const rows = days.map((day, index) => [dayName(day), ...series.map(({ values }) => shown(values[index]))]);
  const tipOf = (day: number): string =>
    [rows[day]?.[0], ...series.map(({ name, values }) => `${name}: ${shown(values[day])}`)].join("\n");

  return (
    <figure class="chart">
      <div class="chart-scale" aria-hidden="true">
        {[max, max / 2, 0].map((value) => (
          <span key={value}>{shown(value)}</span>
        ))}
      </div>
      <svg viewBox={`0 0 ${days.length} ${SIDE}`} preserveAspectRatio="none" role="img" aria-label={title}>
        <path class="rule" d={[0, SIDE / 2, SIDE].map((y) => `M0 ${y}H${days.length}`).join("")} />
        {series.map(({ name, tone, values }, layer) => (
          <g key={name} class={tone}>
            {kind === "lines" ? (
              <Line heights={values.map((value) => (value === null ? null : heightOf(value)))} />
            ) : (
              values.map((value, day) => (
                <rect
                  key={day}
                  x={day + (1 - BAR_SHARE) / 2}
                  width={BAR_SHARE}
                  y={SIDE - heightOf(sum(valuesOn(day).slice(0, layer + 1)))}
                  height={heightOf(value ?? 0)}
                />
              ))
            )}
          </g>
        ))}
        {days.map((day, index) => (
          <rect key={day} class="day" x={index} width={1} height={SIDE}>
            <title>{tipOf(index)}</title>
          </rect>
        ))}
      </svg>
      <figcaption>
        <span>{rows[0]?.[0]}</span>
        <span class="row">
          {series.map(({ name, tone }) => (
            <span key={name} class={`key ${tone}`}>
              {name}
            </span>
          ))}
        </span>
        <span>Today</span>
      </figcaption>
      <details>
        <summary>As a table</summary>
        <Paged of={title} items={rows.toReversed()}>
          {(some) => <Table columns={["Day", ...series.map(({ name }) => name)]} rows={some} />}
        </Paged>
      </details>
    </figure>
  );
}

/** The dots are round strokes of zero length. Unlike circles, they stay round when the chart is stretched. */
function Line({ heights }: { heights: (number | null)[] }): JSX.Element {
  const points = heights.flatMap((height, day) => (height === null ? [] : `${day + 0.5} ${SIDE - height}`));
  return (
    <>
      <polyline points={points.join(" ")} />
      <path class="dots" d={points.map((point) => `M${point}h0`).join("")} />
    </>
  );
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Rounds up to a tidy top for the scale, whose half (the middle label) is also a whole number. */
function roundedUp(peak: number): number {
  const least = Math.max(peak, 2);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  return magnitude * (ROUND_FACTORS.find((factor) => factor * magnitude >= least) ?? 1);
}

function dayName(day: string): string {
  return new Date(`${day}T00:00`).toLocaleDateString(undefined, { month: "short", day: "numeric" });
}
