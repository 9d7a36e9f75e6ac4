import { Bell, KeyRound, type LucideIcon, MessagesSquare, Wrench } from "lucide-react";
import type { ComponentType } from "react";
import { Accounts } from "./Accounts";
import { CostCap, CrashReportAddress, Toggle } from "./controls";

export interface Setting {
  /** What a refusal's `setting` and the palette point at. */
  id: string;
  label: string;
  description: string;
  /** More words by which the palette finds it. */
  keywords: string;
  /** The heading above it, if it begins a group. */
  heading?: string;
  Control: ComponentType<{ setting: Setting }>;
}

export interface Section {
  id: string;
  title: string;
  icon: LucideIcon;
  settings: Setting[];
}

export const SECTIONS: [Section, ...Section[]] = [
  {
    id: "sessions",
    title: "Sessions",
    icon: MessagesSquare,
    settings: [
      {
        id: "hideAsidesByDefault",
        heading: "Asides",
        label: "Hide asides by default",
        description: "Show every aside as a one-line divider until you expand it.",
        keywords: "sidechain collapse fold side question",
        Control: Toggle,
      },
      {
        id: "asideCostCapUsd",
        heading: "Cost",
        label: "Aside cost cap",
        description:
          "The most that one aside may cost, in US dollars. One that would cost more is refused before anything is spent. 0 turns the cap off, which is not recommended for long conversations.",
        keywords: "sidechain budget price limit spend dollars side question",
        Control: CostCap,
      },
    ],
  },
  {
    id: "vendors",
    title: "Accounts",
    icon: KeyRound,
    settings: [
      {
        id: "accounts",
        label: "Accounts",
        description:
          "Run sessions and asides on another company's models, through Claude Code. A key is kept in the system keyring and sent to its own endpoint only.",
        keywords: "api key token vendor provider endpoint model price deepseek kimi glm minimax custom",
        Control: Accounts,
      },
    ],
  },
  {
    id: "notifications",
    title: "Notifications",
    icon: Bell,
    settings: [
      {
        id: "notificationsEnabled",
        label: "Desktop notifications",
        description: "Tell me when a turn or an aside ends, or needs approval, while I am looking elsewhere.",
        keywords: "silence mute alert quiet",
        Control: Toggle,
      },
    ],
  },
  {
    id: "advanced",
    title: "Advanced",
    icon: Wrench,
    settings: [
      {
        id: "controlServerEnabled",
        heading: "Automation",
        label: "Control server",
        description:
          "Let programs on this computer list sessions and message them, with the token in control.json. They can neither send nor read asides.",
        keywords: "peer message http api script automation",
        Control: Toggle,
      },
      {
        id: "crashReportsEnabled",
        heading: "Privacy",
        label: "Send crash reports",
        description: "Reports go to the address below and nowhere else. They hold no prompts, answers, paths or keys.",
        keywords: "sentry privacy telemetry errors",
        Control: Toggle,
      },
      {
        id: "crashReportsDsn",
        label: "Crash report address",
        description: "A Sentry DSN. Nothing is sent without one.",
        keywords: "sentry dsn",
        Control: CrashReportAddress,
      },
    ],
  },
];
