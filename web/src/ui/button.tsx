import type { ComponentProps } from "preact";
import { showError } from "../page";
import { Icon, type IconName } from "./icon";

type ButtonProps = Omit<ComponentProps<"button">, "onClick"> & {
  /** If its promise fails, the page says why. */
  onPress(): unknown;
  /** Counts every click of a double click, as Undo needs. Otherwise the second is ignored, wherever it lands. */
  repeats?: boolean;
};

export function Button({ onPress, repeats = false, ...rest }: ButtonProps) {
  const press = (event: MouseEvent) => {
    if (repeats || event.detail <= 1) Promise.resolve(onPress()).catch(showError);
  };
  return <button type="button" onClick={press} {...rest} />;
}

export function IconButton({ icon, label, ...rest }: ButtonProps & { icon: IconName; label: string }) {
  return (
    <Button class="round" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </Button>
  );
}
