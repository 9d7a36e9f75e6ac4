package git

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/asides-app/asides/backend/chat"
)

// ErrNotAFile is ReadVersion's error for a folder, a socket or the like.
var ErrNotAFile = errors.New("it is not a regular file")

var errTooLarge = errors.New("it is over " + chat.Size(chat.MaxChangedFileBytes))

// ReadVersion reads a file in a folder. A link is read as a link, and a missing file is no error.
func ReadVersion(folder *os.Root, path string) (chat.FileVersion, error) {
	info, err := folder.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return chat.FileVersion{}, nil
	case err != nil:
		return chat.FileVersion{}, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := folder.Readlink(path)
		return chat.FileVersion{Exists: true, Mode: fs.ModeSymlink, Content: []byte(target)}, err
	case !info.Mode().IsRegular():
		return chat.FileVersion{}, ErrNotAFile
	case info.Size() > chat.MaxChangedFileBytes:
		return chat.FileVersion{}, errTooLarge
	}
	file, err := folder.Open(path)
	if err != nil {
		return chat.FileVersion{}, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, chat.MaxChangedFileBytes+1))
	if len(content) > chat.MaxChangedFileBytes {
		return chat.FileVersion{}, errTooLarge
	}
	return chat.FileVersion{Exists: true, Mode: info.Mode().Perm(), Content: content}, err
}

// isBinary uses git's own test: a zero byte near the start.
func isBinary(version chat.FileVersion) bool {
	return bytes.IndexByte(version.Content[:min(len(version.Content), 8000)], 0) >= 0
}
