// Command image builds the operator's image for `make image`.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
)

func main() {
	base := flag.String("base", "", "The base image: a pull spec, or a .tar file as `docker save` writes")
	program := flag.String("program", "", "Path of cluster-version-operator, built for Linux")
	arch := flag.String("arch", runtime.GOARCH, "The architecture to take from a manifest list")
	to := flag.String("to", "", "Where to put the image: a pull spec, or a .tar file")
	flag.Parse()
	if err := run(*base, *program, *arch, *to); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(baseName, program, arch, to string) error {
	if baseName == "" || program == "" || to == "" {
		return errors.New("-base, -program and -to are required")
	}
	base, err := read(baseName, arch)
	if err != nil {
		return fmt.Errorf("reading the base %s: %w", baseName, err)
	}
	image, err := operatorimage.Build(base, program)
	if err != nil {
		return err
	}
	written, err := write(image, to)
	if err != nil {
		return fmt.Errorf("writing %s: %w", to, err)
	}
	fmt.Println(written)
	return nil
}

func read(from, arch string) (v1.Image, error) {
	if strings.HasSuffix(from, ".tar") {
		return tarball.ImageFromPath(from, nil)
	}
	ref, err := name.ParseReference(from)
	if err != nil {
		return nil, err
	}
	return remote.Image(ref, remote.WithAuthFromKeychain(authn.DefaultKeychain), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
}

// write returns the file's name, or the pull spec by digest.
func write(image v1.Image, to string) (string, error) {
	if strings.HasSuffix(to, ".tar") {
		return to, tarball.WriteToFile(to, name.MustParseReference("localhost/cluster-version-operator:latest"), image)
	}
	ref, err := name.ParseReference(to)
	if err != nil {
		return "", err
	}
	digest, err := image.Digest()
	if err != nil {
		return "", err
	}
	return ref.Context().Digest(digest.String()).String(), remote.Write(ref, image, remote.WithAuthFromKeychain(authn.DefaultKeychain))
}
