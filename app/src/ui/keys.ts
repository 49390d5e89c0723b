const HAS_KEYS = !matchMedia("(hover: none) and (pointer: coarse)").matches;

/** A hint for a keyboard, or its counterpart for a phone, which has no keys to press. */
export const byKeyOrTouch = (byKey: string, byTouch: string) => (HAS_KEYS ? byKey : byTouch);
