package text

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestReadFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if _, err := ReadFile(file); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gave %v", err)
	}
	for title, c := range map[string]struct{ in, want string }{
		"UTF-8":                      {"é\n", "é\n"},
		"UTF-8 with a mark":          {"\ufeffé\n", "é\n"},
		"UTF-16, low byte first":     {"\xff\xfe\xe9\x00\r\x00\n\x00", "é\n"},
		"UTF-16, high byte first":    {"\xfe\xff\x00\xe9\x00\n", "é\n"},
		"UTF-16 that is cut short":   {"\xff\xfe\xe9\x00a", "é\ufffd"},
		"every kind of line end":     {"a\r\nb\rc\n", "a\nb\nc\n"},
		"Latin-1 is left to be seen": {"\xe9", "\xe9"},
		"only a mark":                {"\ufeff", ""},
		"nothing":                    {"", ""},
	} {
		if err := os.WriteFile(file, []byte(c.in), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadFile(file); string(got) != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", title, got, err, c.want)
		}
	}
}
