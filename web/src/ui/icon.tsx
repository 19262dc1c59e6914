const PATHS = {
  point:
    "M12 8a4 4 0 1 0 0 8a4 4 0 0 0 0-8M12 2v2.5M12 19.5V22M2 12h2.5M19.5 12H22M5 5l1.7 1.7M17.3 17.3L19 19M5 19l1.7-1.7M17.3 6.7L19 5",
  map: "M3 6l6-2l6 2l6-2v14l-6 2l-6-2l-6 2zM9 4v14M15 6v14",
  design: "M3 20h18M5 20v-9l7-6l7 6v9M10 20v-5h4v5",
  tour: "M4 5h16v11H4zM10.5 8v5l4-2.5zM8 20h8",
  share: "M12 15V3M8 7l4-4l4 4M7 11H5v10h14V11h-2",
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "M6 6l12 12M18 6L6 18",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  more: "M6 15l6-6l6 6",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  locate: "M12 6a6 6 0 1 0 0 12a6 6 0 0 0 0-12M12 2v4M12 18v4M2 12h4M18 12h4M12 11.5v1",
  north: "M12 3l4.5 9L12 21l-4.5-9zM9 11.5l3-6.5l3 6.5zM12 6v6",
  expand: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-2",
  redo: "M15 5l5 5l-5 5M20 10H10a5 5 0 0 0 0 10h2",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
