import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const folders = (process.env.PATH ?? "").split(delimiter);
const onPath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

/** Chromium from $CHROMIUM, the PATH or Playwright, with WebGPU on its software GPU. */
export const launchOptions = {
  executablePath: process.env.CHROMIUM || onPath,
  // Playwright's own default is a reduced build.
  channel: "chromium",
  args: [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
    "--use-webgpu-adapter=swiftshader",
    // A name that is not localhost, for the page that plain HTTP gets.
    "--host-resolver-rules=MAP elsewhere.test 127.0.0.1",
  ],
};
