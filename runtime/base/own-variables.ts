// The variables by which a call tells the calls inside it where they stand.
export const CALLS_VARIABLE = 'AXF_CALLS';
export const CEILING_VARIABLE = 'AXF_MAX_SIDE_EFFECTS';
