import { resolve } from 'node:path';
import { currentHost } from '../../runtime/base/disk';
import { findSandbox } from '../../runtime/process/sandbox/find-sandbox';

const repository = resolve(__dirname, '../..');
const host = currentHost({ projectRoot: repository, executionRoot: null }, () => repository);

export const SANDBOX_KIND = findSandbox(host).kind;
export const HAS_SANDBOX = SANDBOX_KIND !== null;
