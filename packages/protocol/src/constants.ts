/** Raised only by a change that would break an existing client. */
export const PROTOCOL_VERSION = 1;

export const MODES = ['plan', 'suggest', 'auto-edit', 'full-auto'] as const;

export const DESKTOPS = ['user', 'private', 'none'] as const;

export const PLAN_MARKS = { pending: ' ', in_progress: '>', completed: 'x' };

export const BLOCKER_KINDS = [
  'user_decision',
  'missing_authority',
  'external_state',
  'environment_contradiction',
  'unverifiable_requirement',
] as const;

/** The word that each outcome in the audit trail starts with. */
export const AUDIT_OUTCOMES = [
  'started',
  'running',
  'completed',
  'failed',
  'denied',
  'cancelled',
  'stopped',
  'modified',
  'connected',
  'asked',
  'allowed',
  'withdrawn',
  'revoked',
  'renewed',
  'read',
  'input',
] as const;

export const MAX_PROMPT_BYTES = 8 * 1024 * 1024;

export const MAX_MAIL_LENGTH = 4000;

/** The address of the user's own mail. */
export const OWNER = 'owner';

/** Leaves room for a prompt of the largest size in which every character needs a JSON escape. */
export const MAX_MESSAGE_BYTES = 8 * MAX_PROMPT_BYTES;

/** The WebSocket close code of a daemon that is stopping. It acted on no request that it left unanswered. */
export const CLOSE_STOPPING = 1012;

/** All that a plugin can declare: the kinds of part that it brings, and whether its code changes files. */
export const CAPABILITIES = ['skills', 'agents', 'workflows', 'tools', 'hooks', 'mcp', 'write'] as const;

/** The daemon's exit code when it asks its service manager for a new one. */
export const RESTART_CODE = 75;

/** The longest delay of a timer. With a longer one it fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export const DEFAULT_PROVIDER = 'deepseek';

/**
 * A larger young heap and more helper threads would take tens of megabytes, for no gain in speed. Nor is a heap
 * under 32 MB worth a full collection in the middle of a turn. The daemon's `start.ts` resets V8's own flags.
 */
export const DAEMON_FLAGS = ['--max-semi-space-size=2', '--initial-old-space-size=32', '--v8-pool-size=1'];

/** Unless this is set, glibc raises it with use, and then keeps large buffers' memory long after a busy spell. */
export const DAEMON_ENV = { MALLOC_MMAP_THRESHOLD_: String(128 * 1024) };
