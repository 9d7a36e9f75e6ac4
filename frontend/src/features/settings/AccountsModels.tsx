import { ArrowUpToLine, Plus, X } from "lucide-react";
import { Button, IconButton } from "../../ui/Button";
import { Input } from "../../ui/Field";
import { newRow, PRICES, type Row } from "./accountDraft";

interface Props {
  rows: Row[];
  source: string;
  onChange: (rows: Row[]) => void;
}

const COLUMNS =
  "grid grid-cols-[repeat(4,minmax(0,1fr))_3.5rem] items-center gap-1 sm:grid-cols-[minmax(0,1fr)_repeat(4,4.25rem)_3.5rem]";

export function AccountsModels({ rows, source, onChange }: Props) {
  const set = (row: Row, change: Partial<Row>) =>
    onChange(rows.map((each) => (each === row ? { ...row, ...change } : each)));
  const without = (row: Row) => rows.filter((each) => each !== row);
  return (
    <fieldset aria-label="Models and prices" className="min-w-0 space-y-1">
      <div aria-hidden className={`${COLUMNS} text-xs font-medium whitespace-nowrap text-muted`}>
        <span className="max-sm:col-span-5">Models</span>
        {PRICES.map(({ name, heading }) => (
          <span key={name}>{heading}</span>
        ))}
      </div>
      {rows.map((row, index) => {
        const called = row.id || `model ${index + 1}`;
        return (
          <div key={row.key} className={`${COLUMNS} max-sm:pb-1.5`}>
            <Input
              aria-label={`Id of model ${index + 1}`}
              placeholder="model-id"
              className="max-sm:col-span-5"
              value={row.id}
              onChange={(event) => set(row, { id: event.target.value })}
            />
            {PRICES.map(({ name, label, optional }) => (
              <Input
                key={name}
                aria-label={`${label} price of ${called}`}
                inputMode="decimal"
                className="tabular-nums"
                placeholder={optional ? row.input : ""}
                value={row[name]}
                onChange={(event) => set(row, { [name]: event.target.value })}
              />
            ))}
            {index === 0 && <span className="text-center text-xs text-faint">Default</span>}
            {index > 0 && (
              <span className="flex justify-center">
                <IconButton
                  small
                  label={`Make ${called} the default`}
                  icon={ArrowUpToLine}
                  onClick={() => onChange([row, ...without(row)])}
                />
                <IconButton small label={`Remove ${called}`} icon={X} onClick={() => onChange(without(row))} />
              </span>
            )}
          </div>
        );
      })}
      <Button small tone="quiet" icon={Plus} onClick={() => onChange([...rows, newRow(rows)])}>
        Add model
      </Button>
      <p className="text-xs text-faint">
        US dollars per million tokens. The aside cost cap goes by these, and can't hold for a model without them.{" "}
        {source}
      </p>
    </fieldset>
  );
}
