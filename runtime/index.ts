export type {
  CallOptions,
  CallPlan,
  CapabilitiesOptions,
  ErrorCode,
  Failure,
  HandlerContext,
  LaunchPlan,
  Outcome,
  Problem,
  SideEffects,
  Success,
  Wrapper,
} from './api';
export { CapabilityError } from './errors';
export { createWrappers } from './wrappers';
