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
  SandboxPlan,
  SideEffects,
  StepResult,
  Success,
  Wrapper,
} from './base/api';
export { CapabilityError } from './base/errors';
export { createWrappers } from './wrappers/create-wrappers';
