export interface Client {
  /** Relative to the project root. */
  file: string;
  /** The key that holds its servers. */
  key: string;
  /** Its variable for the open folder, where it may start a server somewhere else. */
  folder?: string;
  fields?: Record<string, string>;
  /** What the user does next. */
  next: string;
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: the editor expands it
const WORKSPACE_FOLDER = '${workspaceFolder}';

export const CLIENTS: Record<string, Client> = {
  claude: {
    file: '.mcp.json',
    key: 'mcpServers',
    next: 'Start Claude Code in this folder, and approve the server.',
  },
  cursor: {
    file: '.cursor/mcp.json',
    key: 'mcpServers',
    folder: WORKSPACE_FOLDER,
    fields: { type: 'stdio' },
    next: 'Open this folder in Cursor, and enable the server.',
  },
  vscode: {
    file: '.vscode/mcp.json',
    key: 'servers',
    folder: WORKSPACE_FOLDER,
    fields: { type: 'stdio' },
    next: 'Open this folder in VS Code, and start the server.',
  },
  gemini: {
    file: '.gemini/settings.json',
    key: 'mcpServers',
    next: 'Start Gemini CLI in this folder.',
  },
  codex: {
    file: '.codex/config.toml',
    key: 'mcp_servers',
    next: 'Start Codex in this folder, and trust the project.',
  },
};
