import { useTypedField } from "./typed-field";

interface NumberInputProps {
  label: string;
  value: number;
  min: number;
  max: number;
  isWhole?: boolean;
  format?: (value: number) => string;
  onChange: (value: number) => void;
}

/** In a whole number, commas, points and spaces mark thousands. In any other, a comma is the decimal point. */
function parse(typed: string, isWhole: boolean): number {
  const plain = typed.replace(/\s/g, "").replace("−", "-");
  return plain ? Number(isWhole ? plain.replace(/[,.](?=\d{3}([,.]|$))/g, "") : plain.replace(",", ".")) : NaN;
}

/** A value out of range is refused, with the range. */
export function NumberInput({ label, value, min, max, isWhole = false, format = String, onChange }: NumberInputProps) {
  const field = useTypedField(format(value), (text) => {
    const number = parse(text, isWhole);
    if (number >= min && number <= max && (!isWhole || Number.isInteger(number))) return onChange(number);
    return `${label} must be a ${isWhole ? "whole " : ""}number from ${format(min)} to ${format(max)}.`;
  });
  return <input class="number" aria-label={label} inputMode={min < 0 ? "text" : "decimal"} size={10} {...field} />;
}
