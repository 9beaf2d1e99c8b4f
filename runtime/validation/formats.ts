// Loaded only for a validator that asks for one of these.

export { default as equal } from 'ajv/dist/runtime/equal';
export { fullFormats as formats } from 'ajv-formats/dist/formats';
