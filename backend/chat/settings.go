package chat

import "net/url"

// Settings are the user's preferences. They apply to every session.
type Settings struct {
	HideAsidesByDefault bool `json:"hideAsidesByDefault"`
	// AsideCostCapUSD of 0 means no cap.
	AsideCostCapUSD      float64 `json:"asideCostCapUsd"`
	NotificationsEnabled bool    `json:"notificationsEnabled"`
	ControlServerEnabled bool    `json:"controlServerEnabled"`
	CrashReportsEnabled  bool    `json:"crashReportsEnabled"`
	CrashReportsDSN      string  `json:"crashReportsDsn"`
}

// The places in Settings that a Refusal can point to.
const (
	CostCapSetting  = "asideCostCapUsd"
	AccountsSetting = "accounts"
)

// DefaultSettings are the settings of a new installation.
func DefaultSettings() Settings {
	return Settings{AsideCostCapUSD: 0.5, NotificationsEnabled: true}
}

// ReportsTo is the DSN for crash reports, and is empty unless the user has also turned them on.
func (s Settings) ReportsTo() string {
	if s.CrashReportsEnabled {
		return s.CrashReportsDSN
	}
	return ""
}

// Check refuses settings that make no sense.
func (s Settings) Check() error {
	if s.AsideCostCapUSD < 0 {
		return Refuse("The aside cost cap can't be negative. Enter an amount such as 0.50, or 0 for no cap.")
	}
	if s.CrashReportsDSN != "" && !isSentryDSN(s.CrashReportsDSN) {
		return Refuse("That isn't a Sentry DSN. One looks like https://key@sentry.example.com/1.")
	}
	return nil
}

func isSentryDSN(text string) bool {
	dsn, err := url.Parse(text)
	if err != nil {
		return false
	}
	isWeb := dsn.Scheme == "http" || dsn.Scheme == "https"
	namesProject := len(dsn.Path) > 1
	return isWeb && dsn.User != nil && namesProject
}
