package export

import (
	"bufio"
	"encoding/json"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/store"
)

// The file's fields are listed here one by one, so that nothing new gets into it unasked.

type sessionRecord struct {
	ID             string  `json:"id"`
	Title          string  `json:"title"`
	Folder         string  `json:"folder"`
	Provider       string  `json:"provider"`
	Model          string  `json:"model"`
	CreatedAt      string  `json:"createdAt"`
	UpdatedAt      string  `json:"updatedAt"`
	CostUSD        float64 `json:"costUsd"`
	IncludesAsides bool    `json:"includesAsides"`
}

type messageRecord struct {
	ID               string            `json:"id"`
	SidechainGroupID string            `json:"sidechainGroupId,omitempty"`
	TurnID           string            `json:"turnId,omitempty"`
	ParentID         string            `json:"parentId,omitempty"`
	Role             chat.Role         `json:"role"`
	Kind             chat.Kind         `json:"kind"`
	State            chat.State        `json:"state"`
	CreatedAt        string            `json:"createdAt"`
	Text             string            `json:"text"`
	FromPeer         bool              `json:"fromPeer,omitempty"`
	Attachments      []chat.Attachment `json:"attachments,omitempty"`
	Tool             *chat.Tool        `json:"tool,omitempty"`
	Aside            *asideRecord      `json:"aside,omitempty"`
}

type asideRecord struct {
	Model   string       `json:"model"`
	CostUSD *float64     `json:"costUsd,omitempty"`
	Usage   chat.Usage   `json:"usage"`
	Steps   []stepRecord `json:"steps,omitempty"`
}

type stepRecord struct {
	ID    string     `json:"id"`
	State chat.State `json:"state"`
	Tool  *chat.Tool `json:"tool"`
}

func asideRecordOf(db *store.Store, question chat.Message) (*asideRecord, error) {
	steps, err := db.Steps(question.SessionID, question.SidechainGroupID)
	record := &asideRecord{Model: question.Aside.Model, CostUSD: question.Aside.CostUSD, Usage: question.Aside.Usage}
	for _, step := range steps {
		callID := strings.TrimPrefix(step.ID, chat.StepID(question.ID, ""))
		record.Steps = append(record.Steps, stepRecord{callID, step.State, step.Tool})
	}
	return record, err
}

// writeJSON puts each message on a line of its own.
func writeJSON(out *bufio.Writer, db *store.Store, session chat.Session, asides bool, walk walker) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if !asides {
		session.SpendUSD -= session.AsideSpendUSD
	}
	put(out, `{"format":"asides-session","version":1,"session":`)
	err := encoder.Encode(sessionRecord{
		session.ID, session.Title, session.Project, session.Provider, session.Context.Setup.Model,
		instant(session.CreatedAt), instant(session.UpdatedAt), session.SpendUSD, asides,
	})
	if err != nil {
		return err
	}
	put(out, ",\"messages\":[\n")
	separator := ""
	err = walk(func(m chat.Message) error {
		record := messageRecord{
			m.ID, m.SidechainGroupID, m.TurnID, m.ParentID, m.Role, m.Kind, m.State, instant(m.CreatedAt), m.Text,
			m.FromPeer, m.Attachments, m.Tool, nil,
		}
		if m.Aside != nil {
			aside, err := asideRecordOf(db, m)
			if err != nil {
				return err
			}
			record.Aside = aside
		}
		put(out, separator)
		separator = ","
		return encoder.Encode(record)
	})
	put(out, "]}\n")
	return err
}

// put leaves an error for Flush to return.
func put(out *bufio.Writer, texts ...string) {
	for _, text := range texts {
		_, _ = out.WriteString(text)
	}
}
