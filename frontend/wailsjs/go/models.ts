export namespace account {
	
	export interface VendorSettings {
	    endpoint: string;
	    models: provider.Model[];
	}
	export interface Vendor {
	    id: string;
	    name: string;
	    endpoint: string;
	    models: provider.Model[];
	    defaults: VendorSettings;
	    keySource: '' | 'keyring' | 'environment' | 'withheld';
	    keyVariable: string;
	}

}

export namespace api {
	
	export interface Rules {
	    defaultProvider: string;
	    terminalProvider: string;
	    maxAttachmentBytes: number;
	    destructiveCommands: string[];
	}
	export interface Start {
	    epoch: string;
	    sessions: chat.Session[];
	    settings: chat.Settings;
	    rules: Rules;
	    sessionId: string;
	    problem: string;
	    banner: string;
	    version: string;
	    platform: string;
	    home: string;
	}

}

export namespace chat {
	
	export enum EventName {
	    app_behind = "app:behind",
	    app_command = "app:command",
	    app_open = "app:open",
	    app_problem = "app:problem",
	    import_progress = "import:progress",
	    session_aside_ended = "session:aside-ended",
	    session_aside_removed = "session:aside-removed",
	    session_changed = "session:changed",
	    session_deleted = "session:deleted",
	    session_draft = "session:draft",
	    session_output = "session:output",
	    session_queue = "session:queue",
	    session_reload = "session:reload",
	    settings_changed = "settings:changed",
	}
	export interface Offer {
	    estimateUsd: number;
	    model?: string;
	    label?: string;
	}
	export interface Usage {
	    input: number;
	    cacheRead: number;
	    cacheWrite: number;
	    cacheWriteHour: number;
	    output: number;
	}
	export interface Changes {
	    state: 'pending' | 'applied' | 'discarded';
	    files: number;
	    omitted?: number;
	    omittedPaths?: string[];
	    buildsOn?: string[];
	}
	export interface AsideReport {
	    model: string;
	    otherModel?: boolean;
	    askedModel?: string;
	    changes?: Changes;
	    edited?: string[];
	    activity?: string;
	    activitySince?: number;
	    usage: Usage;
	    costUsd?: number;
	    costText?: string;
	    estimated?: boolean;
	    higherCap?: Offer;
	    millis: number;
	    missedCache?: boolean;
	    anchor?: string;
	    anchorTokens?: number;
	    unfinished?: string[];
	    earlier?: string[];
	}
	export interface Attachment {
	    id: string;
	    name: string;
	    mediaType: string;
	    size: number;
	    tokens: number;
	}
	export interface Choices {
	    model: string;
	    effort: string;
	    permissionMode: string;
	}
	export interface Option {
	    value: string;
	    label: string;
	    description: string;
	    preview?: string;
	}
	export interface Model {
	    value: string;
	    label: string;
	    description: string;
	    preview?: string;
	    id: string;
	    efforts: string[];
	}
	export interface Catalog {
	    models: Model[];
	    modes: Option[];
	    commands: Option[];
	    defaults: Choices;
	    version: string;
	    signIn?: string;
	    subscription: boolean;
	}
	
	
	export interface Setup {
	    model: string;
	    effort?: string;
	    sessionModel?: string;
	    sessionEffort?: string;
	    version: string;
	    tools: string;
	    advisor?: boolean;
	    regional?: boolean;
	    memoryFolder: string;
	    subscription: boolean;
	}
	export interface Context {
	    sent: number;
	    fresh: number;
	    counted?: number;
	    window: number;
	    base: number;
	    scale?: number;
	    scaleEvidence?: number;
	    cachedAt: number;
	    cacheSeconds: number;
	    reportedUsd?: number;
	    surcharge?: number;
	    chosen: Choices;
	    setup: Setup;
	}
	export interface Conversation {
	    id: string;
	    title: string;
	    folder: string;
	    updatedAt: number;
	    bytes: number;
	    sessionId: string;
	}
	export interface Decision {
	    promptId: string;
	    verdict: 'allow' | 'allowSession' | 'deny';
	    note?: string;
	    answers?: Record<string, string>;
	}
	export interface Unsent {
	    text: string;
	    attachments: Attachment[];
	    asideMode: boolean;
	}
	export interface Draft {
	    text: string;
	    attachments: Attachment[];
	    asideMode: boolean;
	    once?: boolean;
	    shelf: Unsent[];
	    typing?: Record<string, string>;
	    revision?: number;
	}
	export interface Edit {
	    path: string;
	    old?: string;
	    new?: string;
	    patch?: string;
	}
	export interface ErrorReport {
	    code: string;
	    message: string;
	    setting?: string;
	    offer?: Offer;
	}
	export interface Estimate {
	    usd?: number;
	    lowUsd?: number;
	    price: string;
	    lowPrice: string;
	    cap: string;
	    tokens: number;
	    warmUntil: number;
	    reason: string;
	    mostly: string;
	    overCap: boolean;
	    subscription: boolean;
	}
	export interface Progress {
	    conversationId: string;
	    percent: number;
	}
	export interface Settings {
	    hideAsidesByDefault: boolean;
	    asideCostCapUsd: number;
	    notificationsEnabled: boolean;
	    controlServerEnabled: boolean;
	    crashReportsEnabled: boolean;
	    crashReportsDsn: string;
	}
	export interface Queued {
	    id: string;
	    sessionId: string;
	    text: string;
	    attachments: Attachment[];
	    fromPeer: boolean;
	    dueAt: number;
	    held: boolean;
	    editing: boolean;
	    asCommand: boolean;
	}
	export interface Session {
	    id: string;
	    title: string;
	    folder: string;
	    workingFolder?: string;
	    provider: string;
	    model: string;
	    effort: string;
	    permissionMode: string;
	    conversationId: string;
	    context: Context;
	    spendUsd: number;
	    asideSpendUsd: number;
	    archived: boolean;
	    unread: boolean;
	    createdAt: number;
	    updatedAt: number;
	    status: 'idle' | 'working' | 'needsYou';
	    activity: string;
	    activitySince: number;
	    background: number;
	    asidesRunning: number;
	    asidesWaiting: number;
	    trusted: boolean;
	    spendText: string;
	    asideSpendText: string;
	    revision: number;
	}
	export interface Prompt {
	    id: string;
	    reason?: string;
	    effects?: string[];
	    grant?: string;
	}
	export interface Question {
	    text: string;
	    options: Option[];
	    multiple: boolean;
	    optionsOnly?: boolean;
	    optional?: boolean;
	    answer?: string;
	}
	export interface Todo {
	    text: string;
	    status: 'pending' | 'in_progress' | 'completed';
	}
	export interface Tool {
	    name: string;
	    source?: string;
	    title?: string;
	    kind: 'command' | 'edit' | 'read' | 'search' | 'todo' | 'agent' | 'plan' | 'question' | 'other';
	    subject: string;
	    input?: string;
	    output?: string;
	    edits?: Edit[];
	    todos?: Todo[];
	    questions?: Question[];
	    link?: string;
	    prompt?: Prompt;
	    denialReason?: string;
	    clipped?: boolean;
	}
	export interface Message {
	    id: string;
	    seq: number;
	    sessionId: string;
	    sidechainGroupId: string;
	    turnId: string;
	    parentId: string;
	    role: 'operator' | 'agent' | 'system';
	    kind: 'text' | 'thinking' | 'tool' | 'notice' | 'failure' | 'cleared';
	    state: 'running' | 'done' | 'failed' | 'stopped' | 'denied' | 'undelivered' | 'interrupted';
	    text: string;
	    attachments?: Attachment[];
	    fromPeer?: boolean;
	    tool?: Tool;
	    aside?: AsideReport;
	    createdAt: number;
	    revision: number;
	    removed?: boolean;
	}
	export interface Event {
	    name: EventName;
	    epoch: string;
	    number: number;
	    sessionId: string;
	    sidechainGroupId?: string;
	    message?: Message;
	    session?: Session;
	    queue?: Queued[];
	    draftRevision?: number;
	    settings?: Settings;
	    progress?: Progress;
	    problem?: string;
	    failure?: ErrorReport;
	}
	export interface FileDiff {
	    path: string;
	    patch: string;
	    remark: string;
	    added: number;
	    removed: number;
	}
	export interface Grants {
	    rules?: string[];
	    folders?: string[];
	}
	export interface Hit {
	    sessionId: string;
	    messageId: string;
	    seq: number;
	    sidechainGroupId: string;
	    excerpt: string;
	    createdAt: number;
	}
	
	
	
	
	export interface Page {
	    messages: Message[];
	    first: number;
	    last: number;
	    hasOlder: boolean;
	    hasNewer: boolean;
	}
	
	
	export interface Refusal {
	    message: string;
	    setting?: string;
	    offer?: Offer;
	}
	export interface Provider {
	    id: string;
	    name: string;
	    canFork: boolean;
	    problem?: Refusal;
	}
	
	export interface QueueChange {
	    id: string;
	    action: 'sendNow' | 'reschedule' | 'beginEdit' | 'saveEdit' | 'cancelEdit';
	    text?: string;
	    asCommand?: boolean;
	    dueAt?: number;
	}
	
	
	export interface SavedDraft {
	    revision: number;
	    merged?: Draft;
	}
	
	
	
	export interface SideQuestion {
	    id?: string;
	    sessionId: string;
	    text: string;
	    attachmentIds?: string[];
	    model?: string;
	    acceptedUsd?: number;
	}
	
	
	

}

export namespace provider {
	
	export interface Rate {
	    input: number;
	    cacheWrite: number;
	    cacheWriteHour: number;
	    cacheRead: number;
	    output: number;
	    longAbove?: number;
	    longFactor?: number;
	}
	export interface Model {
	    id: string;
	    name: string;
	    window: number;
	    rate?: Rate;
	}

}

export namespace store {
	
	export interface Upgrade {
	    step: '' | 'backup' | 'convert';
	    percent: number;
	}

}

