/** Exact on the decimals that the numbers are written as. Division in binary is not: 0.07 / 0.01. */
export function isMultipleOf(value: number, step: number): boolean {
  if (!Number.isFinite(value)) return false;
  const [a, b] = [decimalOf(value), decimalOf(step)];
  const unit = Math.min(a.exponent, b.exponent);
  const inUnits = ({ digits, exponent }: Decimal): bigint =>
    digits * 10n ** BigInt(exponent - unit);
  return inUnits(a) % inUnits(b) === 0n;
}

/** Its value is `digits` × 10 ^ `exponent`. */
interface Decimal {
  digits: bigint;
  exponent: number;
}

function decimalOf(number: number): Decimal {
  const [mantissa = '', exponent = '0'] = String(number).split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}
