const SAMPLE = 200;

/** The language gives a line its own faces, punctuation and breaking rules. Kana mean that it is not Chinese. */
export function isChinese(text: string): boolean {
  const sample = text.slice(0, SAMPLE);
  return (sample.match(/\p{sc=Han}/gu)?.length ?? 0) * 6 > sample.length && !/[\u3040-\u30ff]/.test(sample);
}
