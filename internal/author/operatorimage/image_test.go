package operatorimage_test

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestBuild(t *testing.T) {
	base := must(mutate.ConfigFile(empty.Image, &v1.ConfigFile{Architecture: "arm64", OS: "linux", Config: v1.Config{Cmd: []string{"sh"}}}))
	program := func(machine elf.Machine) []byte {
		header := elf.Header64{Machine: uint16(machine), Version: uint32(elf.EV_CURRENT)}
		copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01") // 64 bits, low byte first, version 1.
		return must(binary.Append(nil, binary.LittleEndian, header))
	}
	build := func(content []byte) (v1.Image, error) {
		file := filepath.Join(t.TempDir(), "program")
		if err := os.WriteFile(file, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return operatorimage.Build(base, file)
	}
	for want, content := range map[string][]byte{"program: it is not a Linux program": bytes.Repeat([]byte("#"), 100), "base image is for arm64": program(elf.EM_X86_64)} {
		if _, err := build(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	image, again := must(build(program(elf.EM_AARCH64))), must(build(program(elf.EM_AARCH64)))
	if must(image.Digest()) != must(again.Digest()) {
		t.Error("equal inputs gave different digests")
	}
	if config := must(image.ConfigFile()).Config; config.Cmd != nil || strings.Join(config.Entrypoint, " ") != operatorimage.Entrypoint {
		t.Errorf("the image runs %q %q", config.Entrypoint, config.Cmd)
	}
	content := mutate.Extract(image)
	defer content.Close()
	modes, files := map[string]int64{}, tar.NewReader(content)
	for header, err := files.Next(); err == nil; header, err = files.Next() {
		modes["/"+header.Name] = header.Mode
	}
	if modes[operatorimage.Entrypoint] != 0o755 || modes["/bootstrap/bootstrap-pod.yaml"] != 0o644 {
		t.Errorf("the files are %v", modes)
	}
}
