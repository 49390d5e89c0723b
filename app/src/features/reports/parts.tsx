import type { ComponentChildren } from "preact";

interface ReportProps {
  title: string;
  choice?: ComponentChildren;
  children: ComponentChildren;
}

export function Report({ title, choice, children }: ReportProps) {
  return (
    <section class="report" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {choice}
      </header>
      {children}
    </section>
  );
}

interface ChoiceProps {
  label: string;
  among: string[];
  value: string;
  onChoose: (value: string) => void;
}

export function Choice({ label, among, value, onChoose }: ChoiceProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChoose(event.currentTarget.value)}>
      {among.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </select>
  );
}

interface PlotProps {
  label: string;
  /** The values of the grid's lines, from the top, and the dates at its two ends. */
  levels: string[];
  ends: string[];
  children: ComponentChildren;
}

export function Plot({ label, levels, ends, children }: PlotProps) {
  return (
    <div class="plot" role="img" aria-label={label}>
      <div class="plot-levels">
        {levels.map((level) => (
          <span key={level}>{level}</span>
        ))}
      </div>
      <div class="plot-area">{children}</div>
      <div class="plot-ends">
        {[...new Set(ends)].map((end) => (
          <span key={end}>{end}</span>
        ))}
      </div>
    </div>
  );
}

/** A chart's own numbers, for the keyboard, a screen reader or a closer look. */
export function Figures({ heads, rows }: { heads: string[]; rows: ComponentChildren[][] }) {
  return (
    <details class="figures">
      <summary>Show the figures</summary>
      <table>
        <thead>
          <tr>
            {heads.map((head, at) => (
              <th key={at} scope="col">
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{name}</th>
              {cells.map((cell, at) => (
                <td key={at}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

export const percent = (part: number, whole = 1) => `${(100 * part) / whole}%`;
