// What `axf-compiler/runtime` names: index.ts, through the code cache where that can work.
import { chunkLoader } from './loader/chunk-loader';

// In a bundle, or under a test runner with a module system of its own, `module` is not Node's.
const runtime =
  module instanceof process.getBuiltinModule('node:module')
    ? chunkLoader('wrappers')('./runtime-core.js')
    : require('./index');

export const { CapabilityError, createWrappers } = runtime as typeof import('./index');
