export type JsonExtra = 'comments' | 'trailing commas';

export interface Client {
  /** Relative to the project root. */
  file: string;
  /** The key that holds its servers. */
  key: string;
  /** Its variable for the open folder, where it may start a server somewhere else. */
  folder?: string;
  /** The variable in which it tells a server of the open folder. */
  folderVariable?: string;
  fields?: Record<string, string>;
  /** Fields that are added only where the entry has none of that name. */
  defaults?: Record<string, number>;
  /** It passes only the variables that this field lists, or all but those named like secrets. */
  passesVariables?: { listedIn: string } | 'unless-secret';
  /** The most characters in the names of a server and a tool together. */
  longestName?: number;
  forbidsUnderscore?: true;
  /** The most tools that it takes from one server. */
  mostTools?: number;
  /** What its parser refuses, of all that JSON with comments allows. */
  refuses?: JsonExtra[];
  /** The same where that is less sure, and so is a warning. */
  mayRefuse?: JsonExtra[];
  /** What the user does next. */
  next: string;
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: the editor expands it
const WORKSPACE_FOLDER = '${workspaceFolder}';

/** Model APIs take 64 characters, and these clients name a tool mcp__<server>__<tool>. */
const PREFIXED_NAME = 57;

export const CLIENTS: Record<string, Client> = {
  claude: {
    file: '.mcp.json',
    key: 'mcpServers',
    folderVariable: 'CLAUDE_PROJECT_DIR',
    longestName: PREFIXED_NAME,
    mayRefuse: ['comments', 'trailing commas'],
    next: 'Start Claude Code in this project, and approve the server.',
  },
  cursor: {
    file: '.cursor/mcp.json',
    key: 'mcpServers',
    folder: WORKSPACE_FOLDER,
    fields: { type: 'stdio' },
    longestName: 60,
    next: 'Open this folder in Cursor, and enable the server.',
  },
  vscode: {
    file: '.vscode/mcp.json',
    key: 'servers',
    folder: WORKSPACE_FOLDER,
    fields: { type: 'stdio' },
    mostTools: 128,
    next: 'Open this folder in VS Code, and start the server.',
  },
  gemini: {
    file: '.gemini/settings.json',
    key: 'mcpServers',
    passesVariables: 'unless-secret',
    longestName: 63,
    forbidsUnderscore: true,
    // It reads only the first page of the list.
    mostTools: 1000,
    refuses: ['trailing commas'],
    next: 'Start Gemini CLI in this project.',
  },
  codex: {
    file: '.codex/config.toml',
    key: 'mcp_servers',
    // Its own is a minute, and a person may take ten to confirm a call.
    defaults: { tool_timeout_sec: 900 },
    passesVariables: { listedIn: 'env_vars' },
    longestName: PREFIXED_NAME,
    next: 'Start Codex in this project, and trust it.',
  },
};
