/** The parts that panels are laid out with. */
import { type ComponentChild, type ComponentChildren, Fragment } from "preact";

export interface Parent {
  children?: ComponentChildren;
}

export function Row({ children }: Parent) {
  return <div class="row">{children}</div>;
}

export function Grid({ children }: Parent) {
  return <div class="grid">{children}</div>;
}

export function Note({ children }: Parent) {
  return <p class="note">{children}</p>;
}

export function Warning({ children }: Parent) {
  return <p class="warning">{children}</p>;
}

export function Section({ title, children }: Parent & { title: string }) {
  return (
    <section>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Facts({ pairs }: { pairs: [name: string, value: string][] }) {
  return (
    <dl>
      {pairs.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

interface TableProps {
  heads: string[];
  /** The first cell of a row is its heading. */
  rows: ComponentChild[][];
  class?: string;
}

export function Table({ heads, rows, class: kind = "" }: TableProps) {
  return (
    <table class={`figures ${kind}`}>
      <thead>
        <tr>{heads.map((text) => (text ? <th scope="col">{text}</th> : <td />))}</tr>
      </thead>
      <tbody>
        {rows.map((cells) => (
          <tr>{cells.map((cell, i) => (i === 0 ? <th scope="row">{cell}</th> : <td>{cell}</td>))}</tr>
        ))}
      </tbody>
    </table>
  );
}
