import { ArrowUpToLine, Plus, X } from "lucide-react";
import { Button, IconButton } from "../../ui/Button";
import { Input } from "../../ui/Field";
import { newRow, PRICES, type Row } from "./accountDraft";

interface Props {
  rows: Row[];
  onChange: (rows: Row[]) => void;
}

const COLUMNS = "grid grid-cols-4 items-center gap-1 sm:grid-cols-[minmax(0,1fr)_repeat(4,4.5rem)_3.5rem]";
/** On a narrow screen it shares the first line with the id. */
const ACTIONS = "flex justify-center max-sm:col-start-4 max-sm:row-start-1";

export function AccountsModels({ rows, onChange }: Props) {
  const changeRow = (row: Row, change: Partial<Row>) =>
    onChange(rows.map((each) => (each === row ? { ...row, ...change } : each)));
  const without = (row: Row) => rows.filter((each) => each !== row);
  return (
    <fieldset aria-label="Models and prices" className="min-w-0 space-y-1">
      <div aria-hidden className={`${COLUMNS} text-xs font-medium whitespace-nowrap text-muted`}>
        <span className="max-sm:col-span-4">Models</span>
        {PRICES.map(({ name, heading }) => (
          <span key={name}>{heading}</span>
        ))}
      </div>
      {rows.map((row, index) => {
        const modelName = row.id || `model ${index + 1}`;
        return (
          <div key={row.key} className={`${COLUMNS} max-sm:pb-1.5`}>
            <Input
              aria-label={`Id of model ${index + 1}`}
              placeholder="model-id"
              className="max-sm:col-span-3"
              value={row.id}
              onChange={(event) => changeRow(row, { id: event.target.value })}
            />
            {PRICES.map(({ name, label, optional }) => (
              <Input
                key={name}
                aria-label={`${label} price of ${modelName}`}
                inputMode="decimal"
                className="tabular-nums"
                placeholder={optional ? row.input : ""}
                value={row[name]}
                onChange={(event) => changeRow(row, { [name]: event.target.value })}
              />
            ))}
            {index === 0 && <span className={`${ACTIONS} text-xs text-faint`}>Default</span>}
            {index > 0 && (
              <span className={ACTIONS}>
                <IconButton
                  small
                  label={`Make ${modelName} the default`}
                  icon={ArrowUpToLine}
                  onClick={() => onChange([row, ...without(row)])}
                />
                <IconButton small label={`Remove ${modelName}`} icon={X} onClick={() => onChange(without(row))} />
              </span>
            )}
          </div>
        );
      })}
      <Button small tone="quiet" icon={Plus} onClick={() => onChange([...rows, newRow(rows)])}>
        Add model
      </Button>
      <p className="text-xs text-faint">
        US dollars per million tokens. The aside cost cap goes by these, and can't hold without them. The built-in ones
        date from 2026.
      </p>
    </fieldset>
  );
}
