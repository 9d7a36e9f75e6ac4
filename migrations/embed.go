// Package migrations holds the database schema. A released file is never edited: add the next number.
package migrations

import "embed"

// Files are the numbered SQL migrations.
//
//go:embed *.sql
var Files embed.FS
