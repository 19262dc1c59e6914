import { signal } from "@preact/signals";
import { app } from "../app/app";
import { theme } from "../options";
import { saveScreenshot } from "../overlay/screenshot";
import { prefer } from "../preferences";
import { Button } from "../ui/button";
import { Segments } from "../ui/fields";
import { Facts, Section } from "../ui/parts";
import { language, t } from "../words";
import { pickFiles } from "../work/drop";
import { saveScene } from "../work/scene-file";
import type { Panel } from "./panel";

const chosenTheme = signal(theme);

function MenuBody() {
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const setTheme = (chosen: string) => {
    chosenTheme.value = chosen;
    document.documentElement.style.colorScheme = chosen;
    prefer("theme", chosen);
    app.link.write({ theme: chosen });
  };
  const setLanguage = async (lang: string) => {
    prefer("lang", lang);
    await app.link.write({ lang });
    if (lang !== language) location.reload();
  };
  return (
    <>
      <div class="list">
        <Button onPress={saveScreenshot}>{t("Save a picture")}</Button>
        <Button onPress={saveScene}>{t("Save as a scene file")}</Button>
        <Button onPress={pickFiles}>{t("Open a file")}</Button>
        <Button onPress={() => app.open("lab")}>{t("Shadow lab")}</Button>
      </div>
      <Segments
        label={t("Theme")}
        choices={{ light: t("Light"), dark: t("Dark") }}
        value={chosenTheme.value ?? systemTheme}
        write={setTheme}
      />
      <Segments label={t("Language")} choices={{ en: "English", zh: "中文" }} value={language} write={setLanguage} />
      <Section title={t("Moving about")}>
        <Facts
          pairs={[
            [t("Move"), t("Drag, or the arrow keys")],
            [t("Zoom"), t("Scroll or pinch, or + and −")],
            [t("Turn and tilt"), t("Right-drag or two fingers, or Shift and arrows")],
            [t("Choose a point"), t("Click, or Enter for the middle")],
          ]}
        />
      </Section>
    </>
  );
}

export const menuPanel: Panel = { name: "menu", title: t("More"), icon: "menu", needs: ["menu"], Body: MenuBody };
