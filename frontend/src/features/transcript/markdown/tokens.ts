/** A listing is coloured and rendered in stretches of this many lines. */
export const STRETCH_LINES = 40;

export type Token = [content: string, color?: string];

export interface Job {
  id: number;
  text: string;
  language: string;
}

/** Each stretch is the JSON of its tokens, which costs the window nothing until it is shown. */
export interface Result {
  id: number;
  stretches: string[];
}
