// Made by scripts/schemas.ts from the schemas in this folder.

/**
 * One command of a repository.
 */
export interface Manifest {
  /**
   * Where an editor finds this schema.
   */
  $schema?: string;
  /**
   * global.<name>, workspace.<name> or toolspace.<toolspace>.<name>, in lower-case kebab parts.
   */
  id: string;
  /**
   * What it does, in one line.
   */
  summary?: string;
  /**
   * Follows from what it runs when absent.
   */
  adapterType?: 'cli' | 'internal' | 'flow';
  /**
   * A short `argsSchema`. A key that ends in ? is optional. A value is "TYPE [= default] [# description]", or a JSON Schema.
   */
  args?: {
    [k: string]:
      | string
      | {
          [k: string]: unknown;
        };
  };
  /**
   * One command line, with {placeholders} and [groups]. No shell runs it. A list is that many steps.
   */
  run?: string | string[];
  /**
   * Lines for bash, with -euo pipefail. Arguments arrive as $ARG_NAME.
   */
  script?: string | string[];
  /**
   * Variables for the command, which may hold {vars}, or one {argument} alone. They merge with `shared`.
   */
  env?: {
    [k: string]: string;
  };
  /**
   * The working directory: absolute, or under the execution root.
   */
  cwd?:
    | string
    /**
     * A directory under a named root.
     */
    | {
        /**
         * The directory.
         */
        path: string;
        /**
         * The execution root (default), or the caller's directory.
         */
        relativeTo?: 'workspace' | 'process';
      };
  /**
   * Words that the build puts in for {name}. {root} and {exe} are built in.
   */
  vars?: {
    [k: string]: string | string[];
  };
  /**
   * Env files under the execution root, read at each call. A later one wins, and the inherited environment wins over all.
   */
  envFile?: string | string[];
  /**
   * What differs from host to host.
   */
  platforms?: {
    /**
     * What replaces the target on this platform; null where it is not supported.
     */
    linux?: /**
     * Keys that replace those of the manifest.
     */
    {
      /**
       * One command line, with {placeholders} and [groups]. No shell runs it. A list is that many steps.
       */
      run?: string | string[];
      /**
       * Lines for bash, with -euo pipefail. Arguments arrive as $ARG_NAME.
       */
      script?: string | string[];
      /**
       * Variables for the command, which may hold {vars}, or one {argument} alone. They merge with `shared`.
       */
      env?: {
        [k: string]: string;
      };
      /**
       * The working directory: absolute, or under the execution root.
       */
      cwd?:
        | string
        /**
         * A directory under a named root.
         */
        | {
            /**
             * The directory.
             */
            path: string;
            /**
             * The execution root (default), or the caller's directory.
             */
            relativeTo?: 'workspace' | 'process';
          };
      /**
       * What runs: a `command`, a `target` file or a `handler`.
       */
      executionTarget?: {
        /**
         * One program, found on PATH. No shell splits it.
         */
        command?: string;
        /**
         * A file to run.
         */
        target?: {
          /**
           * The file, relative to its root.
           */
          path: string;
          /**
           * The root: the project (default), axf's package, or the declaring pack.
           */
          relativeTo?: 'workspace' | 'framework' | 'pack';
          /**
           * A variable that holds the root.
           */
          fromEnv?: string;
          /**
           * The root when that variable is unset or empty.
           */
          fallbackRoot?: string;
          /**
           * What `fallbackRoot` is relative to.
           */
          fallbackRelativeTo?: 'workspace' | 'framework' | 'pack';
        };
        /**
         * The program that runs the target file.
         */
        launcher?: {
          /**
           * The program, found on PATH.
           */
          command: string;
          /**
           * Words before the path of the target.
           */
          args?: string[];
        };
        /**
         * Words that are always sent. The call's arguments follow, unless placed here.
         */
        args?: (
          | string
          /**
           * Places one of the call's arguments here.
           */
          | {
              /**
               * The name of the argument.
               */
              arg: string;
            }
        )[];
        /**
         * The working directory: absolute, or under the execution root.
         */
        cwd?:
          | string
          /**
           * A directory under a named root.
           */
          | {
              /**
               * The directory.
               */
              path: string;
              /**
               * The execution root (default), or the caller's directory.
               */
              relativeTo?: 'workspace' | 'process';
            };
        /**
         * Variables for the child. They beat inherited ones.
         */
        env?: {
          [k: string]: string;
        };
        /**
         * The only variables to inherit, beside what a process needs. `*` is a wildcard.
         */
        passEnv?: string[];
        /**
         * A built-in handler, or with `module` the name of an exported function.
         */
        handler?: string;
        /**
         * The JavaScript module that exports the handler, relative to the project root.
         */
        module?: string;
      };
      /**
       * Optional arguments that are refused on this platform.
       */
      without?: string[];
    } | null;
    /**
     * What replaces the target on this platform; null where it is not supported.
     */
    macos?: /**
     * Keys that replace those of the manifest.
     */
    {
      /**
       * One command line, with {placeholders} and [groups]. No shell runs it. A list is that many steps.
       */
      run?: string | string[];
      /**
       * Lines for bash, with -euo pipefail. Arguments arrive as $ARG_NAME.
       */
      script?: string | string[];
      /**
       * Variables for the command, which may hold {vars}, or one {argument} alone. They merge with `shared`.
       */
      env?: {
        [k: string]: string;
      };
      /**
       * The working directory: absolute, or under the execution root.
       */
      cwd?:
        | string
        /**
         * A directory under a named root.
         */
        | {
            /**
             * The directory.
             */
            path: string;
            /**
             * The execution root (default), or the caller's directory.
             */
            relativeTo?: 'workspace' | 'process';
          };
      /**
       * What runs: a `command`, a `target` file or a `handler`.
       */
      executionTarget?: {
        /**
         * One program, found on PATH. No shell splits it.
         */
        command?: string;
        /**
         * A file to run.
         */
        target?: {
          /**
           * The file, relative to its root.
           */
          path: string;
          /**
           * The root: the project (default), axf's package, or the declaring pack.
           */
          relativeTo?: 'workspace' | 'framework' | 'pack';
          /**
           * A variable that holds the root.
           */
          fromEnv?: string;
          /**
           * The root when that variable is unset or empty.
           */
          fallbackRoot?: string;
          /**
           * What `fallbackRoot` is relative to.
           */
          fallbackRelativeTo?: 'workspace' | 'framework' | 'pack';
        };
        /**
         * The program that runs the target file.
         */
        launcher?: {
          /**
           * The program, found on PATH.
           */
          command: string;
          /**
           * Words before the path of the target.
           */
          args?: string[];
        };
        /**
         * Words that are always sent. The call's arguments follow, unless placed here.
         */
        args?: (
          | string
          /**
           * Places one of the call's arguments here.
           */
          | {
              /**
               * The name of the argument.
               */
              arg: string;
            }
        )[];
        /**
         * The working directory: absolute, or under the execution root.
         */
        cwd?:
          | string
          /**
           * A directory under a named root.
           */
          | {
              /**
               * The directory.
               */
              path: string;
              /**
               * The execution root (default), or the caller's directory.
               */
              relativeTo?: 'workspace' | 'process';
            };
        /**
         * Variables for the child. They beat inherited ones.
         */
        env?: {
          [k: string]: string;
        };
        /**
         * The only variables to inherit, beside what a process needs. `*` is a wildcard.
         */
        passEnv?: string[];
        /**
         * A built-in handler, or with `module` the name of an exported function.
         */
        handler?: string;
        /**
         * The JavaScript module that exports the handler, relative to the project root.
         */
        module?: string;
      };
      /**
       * Optional arguments that are refused on this platform.
       */
      without?: string[];
    } | null;
    /**
     * What replaces the target on this platform; null where it is not supported.
     */
    windows?: /**
     * Keys that replace those of the manifest.
     */
    {
      /**
       * One command line, with {placeholders} and [groups]. No shell runs it. A list is that many steps.
       */
      run?: string | string[];
      /**
       * Lines for bash, with -euo pipefail. Arguments arrive as $ARG_NAME.
       */
      script?: string | string[];
      /**
       * Variables for the command, which may hold {vars}, or one {argument} alone. They merge with `shared`.
       */
      env?: {
        [k: string]: string;
      };
      /**
       * The working directory: absolute, or under the execution root.
       */
      cwd?:
        | string
        /**
         * A directory under a named root.
         */
        | {
            /**
             * The directory.
             */
            path: string;
            /**
             * The execution root (default), or the caller's directory.
             */
            relativeTo?: 'workspace' | 'process';
          };
      /**
       * What runs: a `command`, a `target` file or a `handler`.
       */
      executionTarget?: {
        /**
         * One program, found on PATH. No shell splits it.
         */
        command?: string;
        /**
         * A file to run.
         */
        target?: {
          /**
           * The file, relative to its root.
           */
          path: string;
          /**
           * The root: the project (default), axf's package, or the declaring pack.
           */
          relativeTo?: 'workspace' | 'framework' | 'pack';
          /**
           * A variable that holds the root.
           */
          fromEnv?: string;
          /**
           * The root when that variable is unset or empty.
           */
          fallbackRoot?: string;
          /**
           * What `fallbackRoot` is relative to.
           */
          fallbackRelativeTo?: 'workspace' | 'framework' | 'pack';
        };
        /**
         * The program that runs the target file.
         */
        launcher?: {
          /**
           * The program, found on PATH.
           */
          command: string;
          /**
           * Words before the path of the target.
           */
          args?: string[];
        };
        /**
         * Words that are always sent. The call's arguments follow, unless placed here.
         */
        args?: (
          | string
          /**
           * Places one of the call's arguments here.
           */
          | {
              /**
               * The name of the argument.
               */
              arg: string;
            }
        )[];
        /**
         * The working directory: absolute, or under the execution root.
         */
        cwd?:
          | string
          /**
           * A directory under a named root.
           */
          | {
              /**
               * The directory.
               */
              path: string;
              /**
               * The execution root (default), or the caller's directory.
               */
              relativeTo?: 'workspace' | 'process';
            };
        /**
         * Variables for the child. They beat inherited ones.
         */
        env?: {
          [k: string]: string;
        };
        /**
         * The only variables to inherit, beside what a process needs. `*` is a wildcard.
         */
        passEnv?: string[];
        /**
         * A built-in handler, or with `module` the name of an exported function.
         */
        handler?: string;
        /**
         * The JavaScript module that exports the handler, relative to the project root.
         */
        module?: string;
      };
      /**
       * Optional arguments that are refused on this platform.
       */
      without?: string[];
    } | null;
  };
  /**
   * Only a step or a need can call it.
   */
  private?: boolean;
  /**
   * Skips the call.
   */
  unless?: {
    /**
     * When this path exists, under its working directory.
     */
    exists: string;
  };
  /**
   * Globs of the files that it reads, under its working directory; `!` excludes. It is skipped while these are unchanged.
   *
   * @minItems 1
   * @maxItems 1000
   */
  inputs?: (
    | string
    /**
     * A variable that it reads.
     */
    | {
        env: string;
      }
  )[];
  /**
   * Globs of the files that it makes. It is skipped only while they are as it left them.
   *
   * @maxItems 1000
   */
  outputs?: string[];
  /**
   * What it runs, in order, in place of a target.
   *
   * @minItems 1
   */
  steps?: (
    | string
    | {
        [k: string]: unknown;
      }
  )[];
  /**
   * Steps that come first. One that has already run is not run again.
   */
  needs?: (
    | string
    | {
        [k: string]: unknown;
      }
  )[];
  /**
   * Steps that run last, after success, failure or a first interrupt.
   */
  finally?: (
    | string
    | {
        [k: string]: unknown;
      }
  )[];
  /**
   * What runs: a `command`, a `target` file or a `handler`.
   */
  executionTarget?: {
    /**
     * One program, found on PATH. No shell splits it.
     */
    command?: string;
    /**
     * A file to run.
     */
    target?: {
      /**
       * The file, relative to its root.
       */
      path: string;
      /**
       * The root: the project (default), axf's package, or the declaring pack.
       */
      relativeTo?: 'workspace' | 'framework' | 'pack';
      /**
       * A variable that holds the root.
       */
      fromEnv?: string;
      /**
       * The root when that variable is unset or empty.
       */
      fallbackRoot?: string;
      /**
       * What `fallbackRoot` is relative to.
       */
      fallbackRelativeTo?: 'workspace' | 'framework' | 'pack';
    };
    /**
     * The program that runs the target file.
     */
    launcher?: {
      /**
       * The program, found on PATH.
       */
      command: string;
      /**
       * Words before the path of the target.
       */
      args?: string[];
    };
    /**
     * Words that are always sent. The call's arguments follow, unless placed here.
     */
    args?: (
      | string
      /**
       * Places one of the call's arguments here.
       */
      | {
          /**
           * The name of the argument.
           */
          arg: string;
        }
    )[];
    /**
     * The working directory: absolute, or under the execution root.
     */
    cwd?:
      | string
      /**
       * A directory under a named root.
       */
      | {
          /**
           * The directory.
           */
          path: string;
          /**
           * The execution root (default), or the caller's directory.
           */
          relativeTo?: 'workspace' | 'process';
        };
    /**
     * Variables for the child. They beat inherited ones.
     */
    env?: {
      [k: string]: string;
    };
    /**
     * The only variables to inherit, beside what a process needs. `*` is a wildcard.
     */
    passEnv?: string[];
    /**
     * A built-in handler, or with `module` the name of an exported function.
     */
    handler?: string;
    /**
     * The JavaScript module that exports the handler, relative to the project root.
     */
    module?: string;
  };
  /**
   * The most that it changes. For an agent, `none` and `read` are enforced.
   */
  sideEffects?: 'none' | 'read' | 'write' | 'destructive' | 'unknown';
  /**
   * The only folders that it may write. With this it is always confined.
   *
   * @maxItems 100
   */
  writes?: string[];
  /**
   * false for a reader that has to write, and so is never confined.
   */
  sandbox?: false;
  /**
   * Its declared review state; `draft` by default.
   */
  lifecycleState?: 'draft' | 'reviewed' | 'active' | 'deprecated';
  argsSchema?: {
    [k: string]: unknown;
  };
  /**
   * How arguments reach the child, where `--kebab-name value` will not do.
   */
  argMap?: {
    [k: string]:
      | string
      | {
          /**
           * The flag that carries it.
           */
          flag?: string;
          /**
           * `--flag value` (default), `--flag=value`, or `--flag key=value` for each key.
           */
          style?: 'separate' | 'joined' | 'pairs';
          /**
           * What `false` sends; null for nothing.
           */
          falseFlag?: string | null;
          /**
           * Sends it as a positional word, in this order.
           */
          position?: number;
          /**
           * Sends the positional word after `--`.
           */
          afterDoubleDash?: boolean;
          /**
           * Lets the value start with `-`.
           */
          allowDash?: boolean;
          /**
           * Takes the words after `--`, and sends them last and unchecked.
           */
          rest?: true;
          /**
           * Sends it as this environment variable.
           */
          env?: string;
          /**
           * Fixed words that are sent whenever `env` is.
           */
          with?: string[];
          /**
           * Sends it on standard input.
           */
          stdin?: true;
        };
  };
  /**
   * What stdout may be. bytes, lines and jsonl each stand alone.
   *
   * @minItems 1
   */
  outputModes?: ('text' | 'json' | 'bytes' | 'lines' | 'jsonl')[];
  outputSchema?: {
    [k: string]: unknown;
  };
  /**
   * Exit codes that mean success; [0] by default.
   *
   * @minItems 1
   */
  successExitCodes?: number[];
  /**
   * Ends the run after this long.
   */
  timeoutMs?: number;
  /**
   * It runs until it is stopped.
   */
  service?: {
    /**
     * One of `output` and `port`.
     */
    readyWhen: {
      /**
       * It has printed this plain text, on either stream.
       */
      output?: string;
      /**
       * It listens on this port of this machine. "{name}" is the value of an argument.
       */
      port?: number | string;
    };
    /**
     * How long it may take to be ready; 60000 by default.
     */
    readyTimeoutMs?: number;
  };
  /**
   * Over MCP, a call that takes over 20 seconds goes on as a job.
   */
  background?: boolean;
  /**
   * Argument values that callers can override.
   */
  defaults?: {
    [k: string]: unknown;
  };
  /**
   * Checks made before anything is launched.
   */
  policies?: (
    'require_workspace_binding' | 'require_confirmation' | 'require_read_only' | 'require_sandbox'
  )[];
  /**
   * Shown to whoever is asked to approve a call. It implies `require_confirmation`.
   */
  prompt?: string;
  /**
   * The ID's first part.
   */
  scope?: 'global' | 'workspace' | 'toolspace';
  /**
   * A label for the tool behind it.
   */
  provider?: string;
  /**
   * Who answers for it.
   */
  owner?: string;
  /**
   * Workflow intents: session-start, validation, handoff, or your own.
   */
  recommendedFor?: string[];
  /**
   * Command lines. Those that start `axf run` are checked by the build.
   */
  examples?: string[];
  /**
   * Shown in warnings and as @deprecated.
   */
  deprecation?: {
    /**
     * Why it is going.
     */
    reason: string;
    /**
     * The ID to use instead.
     */
    replacedBy?: string;
  };
  /**
   * Written by `axf import`, so that it can recognise the task again.
   */
  importedFrom?: {
    /**
     * The kind of file that the task came from.
     */
    runner: string;
    /**
     * That file, relative to the project root.
     */
    file: string;
    /**
     * The task's name there.
     */
    task: string;
    /**
     * The task's parameters when it was imported, in order.
     */
    parameters?: string[];
  };
}

/**
 * Many commands of one tool.
 */
export interface ModuleFile {
  /**
   * Where an editor finds this schema.
   */
  $schema?: string;
  /**
   * What every ID here starts with, such as workspace.git.
   */
  module: string;
  /**
   * Words that the build puts in for {name}. {root} and {exe} are built in.
   */
  vars?: {
    [k: string]: string | string[];
  };
  shared?: Fields;
  /**
   * Each key is the rest of an ID.
   */
  capabilities: {
    [k: string]: Fields;
  };
}
/**
 * Manifest fields, without `id`.
 */
export interface Fields {
  /**
   * What it does, in one line.
   */
  summary?: string;
  /**
   * Follows from what it runs when absent.
   */
  adapterType?: 'cli' | 'internal' | 'flow';
  /**
   * A short `argsSchema`. A key that ends in ? is optional. A value is "TYPE [= default] [# description]", or a JSON Schema.
   */
  args?: {
    [k: string]:
      | string
      | {
          [k: string]: unknown;
        };
  };
  /**
   * One command line, with {placeholders} and [groups]. No shell runs it. A list is that many steps.
   */
  run?: string | string[];
  /**
   * Lines for bash, with -euo pipefail. Arguments arrive as $ARG_NAME.
   */
  script?: string | string[];
  /**
   * Variables for the command, which may hold {vars}, or one {argument} alone. They merge with `shared`.
   */
  env?: {
    [k: string]: string;
  };
  /**
   * The working directory: absolute, or under the execution root.
   */
  cwd?:
    | string
    /**
     * A directory under a named root.
     */
    | {
        /**
         * The directory.
         */
        path: string;
        /**
         * The execution root (default), or the caller's directory.
         */
        relativeTo?: 'workspace' | 'process';
      };
  /**
   * Words that the build puts in for {name}. {root} and {exe} are built in.
   */
  vars?: {
    [k: string]: string | string[];
  };
  /**
   * Env files under the execution root, read at each call. A later one wins, and the inherited environment wins over all.
   */
  envFile?: string | string[];
  /**
   * What differs from host to host.
   */
  platforms?: {
    /**
     * What replaces the target on this platform; null where it is not supported.
     */
    linux?: /**
     * Keys that replace those of the manifest.
     */
    {
      /**
       * One command line, with {placeholders} and [groups]. No shell runs it. A list is that many steps.
       */
      run?: string | string[];
      /**
       * Lines for bash, with -euo pipefail. Arguments arrive as $ARG_NAME.
       */
      script?: string | string[];
      /**
       * Variables for the command, which may hold {vars}, or one {argument} alone. They merge with `shared`.
       */
      env?: {
        [k: string]: string;
      };
      /**
       * The working directory: absolute, or under the execution root.
       */
      cwd?:
        | string
        /**
         * A directory under a named root.
         */
        | {
            /**
             * The directory.
             */
            path: string;
            /**
             * The execution root (default), or the caller's directory.
             */
            relativeTo?: 'workspace' | 'process';
          };
      /**
       * What runs: a `command`, a `target` file or a `handler`.
       */
      executionTarget?: {
        /**
         * One program, found on PATH. No shell splits it.
         */
        command?: string;
        /**
         * A file to run.
         */
        target?: {
          /**
           * The file, relative to its root.
           */
          path: string;
          /**
           * The root: the project (default), axf's package, or the declaring pack.
           */
          relativeTo?: 'workspace' | 'framework' | 'pack';
          /**
           * A variable that holds the root.
           */
          fromEnv?: string;
          /**
           * The root when that variable is unset or empty.
           */
          fallbackRoot?: string;
          /**
           * What `fallbackRoot` is relative to.
           */
          fallbackRelativeTo?: 'workspace' | 'framework' | 'pack';
        };
        /**
         * The program that runs the target file.
         */
        launcher?: {
          /**
           * The program, found on PATH.
           */
          command: string;
          /**
           * Words before the path of the target.
           */
          args?: string[];
        };
        /**
         * Words that are always sent. The call's arguments follow, unless placed here.
         */
        args?: (
          | string
          /**
           * Places one of the call's arguments here.
           */
          | {
              /**
               * The name of the argument.
               */
              arg: string;
            }
        )[];
        /**
         * The working directory: absolute, or under the execution root.
         */
        cwd?:
          | string
          /**
           * A directory under a named root.
           */
          | {
              /**
               * The directory.
               */
              path: string;
              /**
               * The execution root (default), or the caller's directory.
               */
              relativeTo?: 'workspace' | 'process';
            };
        /**
         * Variables for the child. They beat inherited ones.
         */
        env?: {
          [k: string]: string;
        };
        /**
         * The only variables to inherit, beside what a process needs. `*` is a wildcard.
         */
        passEnv?: string[];
        /**
         * A built-in handler, or with `module` the name of an exported function.
         */
        handler?: string;
        /**
         * The JavaScript module that exports the handler, relative to the project root.
         */
        module?: string;
      };
      /**
       * Optional arguments that are refused on this platform.
       */
      without?: string[];
    } | null;
    /**
     * What replaces the target on this platform; null where it is not supported.
     */
    macos?: /**
     * Keys that replace those of the manifest.
     */
    {
      /**
       * One command line, with {placeholders} and [groups]. No shell runs it. A list is that many steps.
       */
      run?: string | string[];
      /**
       * Lines for bash, with -euo pipefail. Arguments arrive as $ARG_NAME.
       */
      script?: string | string[];
      /**
       * Variables for the command, which may hold {vars}, or one {argument} alone. They merge with `shared`.
       */
      env?: {
        [k: string]: string;
      };
      /**
       * The working directory: absolute, or under the execution root.
       */
      cwd?:
        | string
        /**
         * A directory under a named root.
         */
        | {
            /**
             * The directory.
             */
            path: string;
            /**
             * The execution root (default), or the caller's directory.
             */
            relativeTo?: 'workspace' | 'process';
          };
      /**
       * What runs: a `command`, a `target` file or a `handler`.
       */
      executionTarget?: {
        /**
         * One program, found on PATH. No shell splits it.
         */
        command?: string;
        /**
         * A file to run.
         */
        target?: {
          /**
           * The file, relative to its root.
           */
          path: string;
          /**
           * The root: the project (default), axf's package, or the declaring pack.
           */
          relativeTo?: 'workspace' | 'framework' | 'pack';
          /**
           * A variable that holds the root.
           */
          fromEnv?: string;
          /**
           * The root when that variable is unset or empty.
           */
          fallbackRoot?: string;
          /**
           * What `fallbackRoot` is relative to.
           */
          fallbackRelativeTo?: 'workspace' | 'framework' | 'pack';
        };
        /**
         * The program that runs the target file.
         */
        launcher?: {
          /**
           * The program, found on PATH.
           */
          command: string;
          /**
           * Words before the path of the target.
           */
          args?: string[];
        };
        /**
         * Words that are always sent. The call's arguments follow, unless placed here.
         */
        args?: (
          | string
          /**
           * Places one of the call's arguments here.
           */
          | {
              /**
               * The name of the argument.
               */
              arg: string;
            }
        )[];
        /**
         * The working directory: absolute, or under the execution root.
         */
        cwd?:
          | string
          /**
           * A directory under a named root.
           */
          | {
              /**
               * The directory.
               */
              path: string;
              /**
               * The execution root (default), or the caller's directory.
               */
              relativeTo?: 'workspace' | 'process';
            };
        /**
         * Variables for the child. They beat inherited ones.
         */
        env?: {
          [k: string]: string;
        };
        /**
         * The only variables to inherit, beside what a process needs. `*` is a wildcard.
         */
        passEnv?: string[];
        /**
         * A built-in handler, or with `module` the name of an exported function.
         */
        handler?: string;
        /**
         * The JavaScript module that exports the handler, relative to the project root.
         */
        module?: string;
      };
      /**
       * Optional arguments that are refused on this platform.
       */
      without?: string[];
    } | null;
    /**
     * What replaces the target on this platform; null where it is not supported.
     */
    windows?: /**
     * Keys that replace those of the manifest.
     */
    {
      /**
       * One command line, with {placeholders} and [groups]. No shell runs it. A list is that many steps.
       */
      run?: string | string[];
      /**
       * Lines for bash, with -euo pipefail. Arguments arrive as $ARG_NAME.
       */
      script?: string | string[];
      /**
       * Variables for the command, which may hold {vars}, or one {argument} alone. They merge with `shared`.
       */
      env?: {
        [k: string]: string;
      };
      /**
       * The working directory: absolute, or under the execution root.
       */
      cwd?:
        | string
        /**
         * A directory under a named root.
         */
        | {
            /**
             * The directory.
             */
            path: string;
            /**
             * The execution root (default), or the caller's directory.
             */
            relativeTo?: 'workspace' | 'process';
          };
      /**
       * What runs: a `command`, a `target` file or a `handler`.
       */
      executionTarget?: {
        /**
         * One program, found on PATH. No shell splits it.
         */
        command?: string;
        /**
         * A file to run.
         */
        target?: {
          /**
           * The file, relative to its root.
           */
          path: string;
          /**
           * The root: the project (default), axf's package, or the declaring pack.
           */
          relativeTo?: 'workspace' | 'framework' | 'pack';
          /**
           * A variable that holds the root.
           */
          fromEnv?: string;
          /**
           * The root when that variable is unset or empty.
           */
          fallbackRoot?: string;
          /**
           * What `fallbackRoot` is relative to.
           */
          fallbackRelativeTo?: 'workspace' | 'framework' | 'pack';
        };
        /**
         * The program that runs the target file.
         */
        launcher?: {
          /**
           * The program, found on PATH.
           */
          command: string;
          /**
           * Words before the path of the target.
           */
          args?: string[];
        };
        /**
         * Words that are always sent. The call's arguments follow, unless placed here.
         */
        args?: (
          | string
          /**
           * Places one of the call's arguments here.
           */
          | {
              /**
               * The name of the argument.
               */
              arg: string;
            }
        )[];
        /**
         * The working directory: absolute, or under the execution root.
         */
        cwd?:
          | string
          /**
           * A directory under a named root.
           */
          | {
              /**
               * The directory.
               */
              path: string;
              /**
               * The execution root (default), or the caller's directory.
               */
              relativeTo?: 'workspace' | 'process';
            };
        /**
         * Variables for the child. They beat inherited ones.
         */
        env?: {
          [k: string]: string;
        };
        /**
         * The only variables to inherit, beside what a process needs. `*` is a wildcard.
         */
        passEnv?: string[];
        /**
         * A built-in handler, or with `module` the name of an exported function.
         */
        handler?: string;
        /**
         * The JavaScript module that exports the handler, relative to the project root.
         */
        module?: string;
      };
      /**
       * Optional arguments that are refused on this platform.
       */
      without?: string[];
    } | null;
  };
  /**
   * Only a step or a need can call it.
   */
  private?: boolean;
  /**
   * Skips the call.
   */
  unless?: {
    /**
     * When this path exists, under its working directory.
     */
    exists: string;
  };
  /**
   * Globs of the files that it reads, under its working directory; `!` excludes. It is skipped while these are unchanged.
   *
   * @minItems 1
   * @maxItems 1000
   */
  inputs?: (
    | string
    /**
     * A variable that it reads.
     */
    | {
        env: string;
      }
  )[];
  /**
   * Globs of the files that it makes. It is skipped only while they are as it left them.
   *
   * @maxItems 1000
   */
  outputs?: string[];
  /**
   * What it runs, in order, in place of a target.
   *
   * @minItems 1
   */
  steps?: (
    | string
    | {
        [k: string]: unknown;
      }
  )[];
  /**
   * Steps that come first. One that has already run is not run again.
   */
  needs?: (
    | string
    | {
        [k: string]: unknown;
      }
  )[];
  /**
   * Steps that run last, after success, failure or a first interrupt.
   */
  finally?: (
    | string
    | {
        [k: string]: unknown;
      }
  )[];
  /**
   * What runs: a `command`, a `target` file or a `handler`.
   */
  executionTarget?: {
    /**
     * One program, found on PATH. No shell splits it.
     */
    command?: string;
    /**
     * A file to run.
     */
    target?: {
      /**
       * The file, relative to its root.
       */
      path: string;
      /**
       * The root: the project (default), axf's package, or the declaring pack.
       */
      relativeTo?: 'workspace' | 'framework' | 'pack';
      /**
       * A variable that holds the root.
       */
      fromEnv?: string;
      /**
       * The root when that variable is unset or empty.
       */
      fallbackRoot?: string;
      /**
       * What `fallbackRoot` is relative to.
       */
      fallbackRelativeTo?: 'workspace' | 'framework' | 'pack';
    };
    /**
     * The program that runs the target file.
     */
    launcher?: {
      /**
       * The program, found on PATH.
       */
      command: string;
      /**
       * Words before the path of the target.
       */
      args?: string[];
    };
    /**
     * Words that are always sent. The call's arguments follow, unless placed here.
     */
    args?: (
      | string
      /**
       * Places one of the call's arguments here.
       */
      | {
          /**
           * The name of the argument.
           */
          arg: string;
        }
    )[];
    /**
     * The working directory: absolute, or under the execution root.
     */
    cwd?:
      | string
      /**
       * A directory under a named root.
       */
      | {
          /**
           * The directory.
           */
          path: string;
          /**
           * The execution root (default), or the caller's directory.
           */
          relativeTo?: 'workspace' | 'process';
        };
    /**
     * Variables for the child. They beat inherited ones.
     */
    env?: {
      [k: string]: string;
    };
    /**
     * The only variables to inherit, beside what a process needs. `*` is a wildcard.
     */
    passEnv?: string[];
    /**
     * A built-in handler, or with `module` the name of an exported function.
     */
    handler?: string;
    /**
     * The JavaScript module that exports the handler, relative to the project root.
     */
    module?: string;
  };
  /**
   * The most that it changes. For an agent, `none` and `read` are enforced.
   */
  sideEffects?: 'none' | 'read' | 'write' | 'destructive' | 'unknown';
  /**
   * The only folders that it may write. With this it is always confined.
   *
   * @maxItems 100
   */
  writes?: string[];
  /**
   * false for a reader that has to write, and so is never confined.
   */
  sandbox?: false;
  /**
   * Its declared review state; `draft` by default.
   */
  lifecycleState?: 'draft' | 'reviewed' | 'active' | 'deprecated';
  argsSchema?: {
    [k: string]: unknown;
  };
  /**
   * How arguments reach the child, where `--kebab-name value` will not do.
   */
  argMap?: {
    [k: string]:
      | string
      | {
          /**
           * The flag that carries it.
           */
          flag?: string;
          /**
           * `--flag value` (default), `--flag=value`, or `--flag key=value` for each key.
           */
          style?: 'separate' | 'joined' | 'pairs';
          /**
           * What `false` sends; null for nothing.
           */
          falseFlag?: string | null;
          /**
           * Sends it as a positional word, in this order.
           */
          position?: number;
          /**
           * Sends the positional word after `--`.
           */
          afterDoubleDash?: boolean;
          /**
           * Lets the value start with `-`.
           */
          allowDash?: boolean;
          /**
           * Takes the words after `--`, and sends them last and unchecked.
           */
          rest?: true;
          /**
           * Sends it as this environment variable.
           */
          env?: string;
          /**
           * Fixed words that are sent whenever `env` is.
           */
          with?: string[];
          /**
           * Sends it on standard input.
           */
          stdin?: true;
        };
  };
  /**
   * What stdout may be. bytes, lines and jsonl each stand alone.
   *
   * @minItems 1
   */
  outputModes?: ('text' | 'json' | 'bytes' | 'lines' | 'jsonl')[];
  outputSchema?: {
    [k: string]: unknown;
  };
  /**
   * Exit codes that mean success; [0] by default.
   *
   * @minItems 1
   */
  successExitCodes?: number[];
  /**
   * Ends the run after this long.
   */
  timeoutMs?: number;
  /**
   * It runs until it is stopped.
   */
  service?: {
    /**
     * One of `output` and `port`.
     */
    readyWhen: {
      /**
       * It has printed this plain text, on either stream.
       */
      output?: string;
      /**
       * It listens on this port of this machine. "{name}" is the value of an argument.
       */
      port?: number | string;
    };
    /**
     * How long it may take to be ready; 60000 by default.
     */
    readyTimeoutMs?: number;
  };
  /**
   * Over MCP, a call that takes over 20 seconds goes on as a job.
   */
  background?: boolean;
  /**
   * Argument values that callers can override.
   */
  defaults?: {
    [k: string]: unknown;
  };
  /**
   * Checks made before anything is launched.
   */
  policies?: (
    'require_workspace_binding' | 'require_confirmation' | 'require_read_only' | 'require_sandbox'
  )[];
  /**
   * Shown to whoever is asked to approve a call. It implies `require_confirmation`.
   */
  prompt?: string;
  /**
   * The ID's first part.
   */
  scope?: 'global' | 'workspace' | 'toolspace';
  /**
   * A label for the tool behind it.
   */
  provider?: string;
  /**
   * Who answers for it.
   */
  owner?: string;
  /**
   * Workflow intents: session-start, validation, handoff, or your own.
   */
  recommendedFor?: string[];
  /**
   * Command lines. Those that start `axf run` are checked by the build.
   */
  examples?: string[];
  /**
   * Shown in warnings and as @deprecated.
   */
  deprecation?: {
    /**
     * Why it is going.
     */
    reason: string;
    /**
     * The ID to use instead.
     */
    replacedBy?: string;
  };
  /**
   * Written by `axf import`, so that it can recognise the task again.
   */
  importedFrom?: {
    /**
     * The kind of file that the task came from.
     */
    runner: string;
    /**
     * That file, relative to the project root.
     */
    file: string;
    /**
     * The task's name there.
     */
    task: string;
    /**
     * The task's parameters when it was imported, in order.
     */
    parameters?: string[];
  };
}

/**
 * A toolspace: a named, narrowed view of other capabilities.
 */
export interface MountFile {
  /**
   * Where an editor finds this schema.
   */
  $schema?: string;
  /**
   * The name of the toolspace.
   */
  toolspace: string;
  /**
   * Cover every capability in the toolspace, wherever it is declared.
   */
  policies?: (
    'require_workspace_binding' | 'require_confirmation' | 'require_read_only' | 'require_sandbox'
  )[];
  /**
   * Each key is a local name.
   */
  moduleMounts?: {
    /**
     * Capabilities of one module, offered under this local name.
     */
    [k: string]: {
      /**
       * What their IDs start with, such as global.echo.
       */
      source: string;
      /**
       * The only mode.
       */
      mode?: 'proxy';
      /**
       * The rest of each ID to mount.
       *
       * @minItems 1
       */
      capabilities: string[];
      /**
       * Argument values that callers can override.
       */
      defaults?: {
        [k: string]: unknown;
      };
      /**
       * Argument values that callers can neither see nor set.
       */
      fixed?: {
        [k: string]: unknown;
      };
      /**
       * Added to the source's own.
       */
      policies?: (
        | 'require_workspace_binding'
        | 'require_confirmation'
        | 'require_read_only'
        | 'require_sandbox'
      )[];
    };
  };
}

/**
 * Marks the root of a project. {} is valid.
 */
export interface WorkspaceFile {
  /**
   * Where an editor finds this schema.
   */
  $schema?: string;
  /**
   * Globs of the source files; ["manifests/** /*.json"] by default. A leading ! excludes.
   */
  include?: string[];
  /**
   * Where the build writes; "generated" by default.
   */
  outDir?: string;
  /**
   * IDs that get their short path when another ID wants it too.
   *
   * Items: An ID.
   */
  prefer?: string[];
  /**
   * Variables whose values are masked over MCP, beside those that look secret by their name.
   */
  secretEnv?: string[];
  /**
   * Env files under the execution root, read at each call. A later one wins, and the inherited environment wins over all.
   */
  envFile?: string | string[];
  /**
   * What holds for every confined call.
   */
  sandbox?: {
    /**
     * Confines every `none` and `read` call, from the command line too.
     */
    always?: boolean;
    /**
     * Folders that any confined call may write.
     *
     * @maxItems 100
     */
    writes?: string[];
  };
  /**
   * false keeps calls out of `axf history`.
   */
  history?: boolean;
  /**
   * What every `axf build` enforces. It changes no generated file.
   */
  gate?: {
    /**
     * Fails on any capability below this state. Deprecated passes.
     */
    minLifecycle?: 'draft' | 'reviewed' | 'active';
    /**
     * Fails on any capability without an `owner`.
     */
    requireOwner?: boolean;
    /**
     * The policies that side effects at or above each level need.
     */
    requirePolicies?: {
      /**
       * Needed from `none` up.
       */
      none?: (
        | 'require_workspace_binding'
        | 'require_confirmation'
        | 'require_read_only'
        | 'require_sandbox'
      )[];
      /**
       * Needed from `read` up.
       */
      read?: (
        | 'require_workspace_binding'
        | 'require_confirmation'
        | 'require_read_only'
        | 'require_sandbox'
      )[];
      /**
       * Needed from `write` up.
       */
      write?: (
        | 'require_workspace_binding'
        | 'require_confirmation'
        | 'require_read_only'
        | 'require_sandbox'
      )[];
      /**
       * Needed from `destructive` up.
       */
      destructive?: (
        | 'require_workspace_binding'
        | 'require_confirmation'
        | 'require_read_only'
        | 'require_sandbox'
      )[];
      /**
       * Needed from `unknown` up.
       */
      unknown?: (
        | 'require_workspace_binding'
        | 'require_confirmation'
        | 'require_read_only'
        | 'require_sandbox'
      )[];
    };
    /**
     * Requirements for single toolspaces. Each key given replaces the general one.
     */
    toolspaces?: {
      /**
       * The requirements of this toolspace.
       */
      [k: string]: {
        /**
         * Fails on any capability below this state. Deprecated passes.
         */
        minLifecycle?: 'draft' | 'reviewed' | 'active';
        /**
         * Fails on any capability without an `owner`.
         */
        requireOwner?: boolean;
        /**
         * The policies that side effects at or above each level need.
         */
        requirePolicies?: {
          /**
           * Needed from `none` up.
           */
          none?: (
            | 'require_workspace_binding'
            | 'require_confirmation'
            | 'require_read_only'
            | 'require_sandbox'
          )[];
          /**
           * Needed from `read` up.
           */
          read?: (
            | 'require_workspace_binding'
            | 'require_confirmation'
            | 'require_read_only'
            | 'require_sandbox'
          )[];
          /**
           * Needed from `write` up.
           */
          write?: (
            | 'require_workspace_binding'
            | 'require_confirmation'
            | 'require_read_only'
            | 'require_sandbox'
          )[];
          /**
           * Needed from `destructive` up.
           */
          destructive?: (
            | 'require_workspace_binding'
            | 'require_confirmation'
            | 'require_read_only'
            | 'require_sandbox'
          )[];
          /**
           * Needed from `unknown` up.
           */
          unknown?: (
            | 'require_workspace_binding'
            | 'require_confirmation'
            | 'require_read_only'
            | 'require_sandbox'
          )[];
        };
      };
    };
    /**
     * Findings that were accepted.
     *
     * Items: Lets one rule pass for one capability. It shows in every report that it affects.
     */
    waivers?: {
      /**
       * The code of the finding.
       */
      rule:
        | 'below-min-lifecycle'
        | 'missing-owner'
        | 'missing-policy'
        | 'task-gone'
        | 'task-mismatch'
        | 'task-unreadable'
        | 'task-unsafe'
        | 'capability-removed'
        | 'capability-demoted'
        | 'platform-dropped'
        | 'path-reassigned'
        | 'path-lost'
        | 'argument-removed'
        | 'argument-required'
        | 'argument-narrowed'
        | 'position-changed'
        | 'default-sent'
        | 'option-shadowed'
        | 'out-dir-moved'
        | 'script-broken'
        | 'default-changed'
        | 'output-mode-lost'
        | 'output-field-lost'
        | 'output-widened'
        | 'side-effects-raised'
        | 'service-changed'
        | 'policy-added'
        | 'policy-removed'
        | 'side-effects-lowered'
        | 'writes-widened'
        | 'writes-dropped'
        | 'sandbox-weakened'
        | 'fixed-changed'
        | 'secret-unmarked'
        | 'path-unconfined'
        | 'pattern-loosened'
        | 'gate-weakened'
        | 'base-invalid'
        | 'arrives-active'
        | 'changed-since-review'
        | 'reader-loosened'
        | 'target-changed'
        | 'steps-changed'
        | 'skipping-changed'
        | 'readiness-changed'
        | 'background-changed'
        | 'launcher-changed'
        | 'cwd-changed'
        | 'env-changed'
        | 'arg-map-changed'
        | 'script-changed'
        | 'task-changed'
        | 'default-added'
        | 'field-declared'
        | 'schema-unclassified'
        | 'output-field-removed'
        | 'output-mode-added'
        | 'exit-codes-changed'
        | 'sandbox-tightened'
        | 'timeout-shortened'
        | 'owner-changed'
        | 'source-not-compared';
      /**
       * The full ID, or "gate" for a finding about no single capability.
       */
      capability: string;
      /**
       * Why this is acceptable, for the reviewer.
       */
      reason: string;
    }[];
  };
  /**
   * Packages or folders whose manifests/ are compiled into this catalog.
   */
  packs?: string[];
}
