export type {
  CallPlan,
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
} from './base/api';
export { CapabilityError } from './base/errors';
export type {
  Accepting,
  CallArguments,
  CallOptions,
  CapabilitiesOptions,
  InterceptedCall,
  Job,
  NoArguments,
  RedirectedOptions,
  Sink,
  Wrapper,
  WrapperMethods,
} from './base/wrapper-types';
export { createWrappers } from './wrappers/create-wrappers';
