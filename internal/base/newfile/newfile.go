// Package newfile writes files that must not replace another.
package newfile

import (
	"cmp"
	"os"
)

// Write creates a file that only its owner can read, and has it on disk when it returns. If the name
// is taken, the error is fs.ErrExist. After any other error there is no file.
func Write(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(name) // The first error says what is wrong.
	}
	return err
}
