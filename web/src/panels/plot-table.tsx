import * as format from "../format";
import type { Scene } from "../state";
import type { PlotResult } from "../study/results";
import { Table } from "../ui/parts";
import { t } from "../words";
import { hasProposal } from "../work/edits";

/** A plot's results, with the scene and the clock time that they were computed for. */
export interface PlotAnswer {
  plot: PlotResult;
  scene: Scene;
  moment: string;
}

export function PlotTable({ plot: { area, before, after }, scene, moment }: PlotAnswer) {
  const phases = hasProposal(scene) ? [before, after] : [before];
  const { threshold } = scene.study;
  const hours = format.duration(threshold);
  const squareMetres = (value: number) => `${format.number(value)} m²`;
  const row = (label: string, text: (phase: PlotResult["before"]) => string) => [label, ...phases.map(text)];
  const isBuiltOn = phases.some(({ openArea }) => openArea < 0.999 * area);
  const rows = [
    row(t("Area"), () => squareMetres(area)),
    ...(isBuiltOn ? [row(t("Not built on"), ({ openArea }) => squareMetres(openArea))] : []),
    row(t("Shaded at {clock}", { clock: moment }), ({ shadedArea }) => squareMetres(shadedArea)),
    row(t("With {hours} or more", { hours }), ({ sunnyArea }) => squareMetres(sunnyArea)),
    row(isBuiltOn ? t("Share of the open area") : t("Share of the area"), ({ share }) => format.strictPercent(share)),
    row(t("Mean sun a day"), ({ meanHours }) => format.duration(meanHours, threshold)),
  ];
  return <Table heads={phases.length > 1 ? ["", t("Before"), t("After")] : ["", t("Plot")]} rows={rows} />;
}
