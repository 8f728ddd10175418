package pull

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io"
	"io/fs"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/egress"
)

// Architecture returns the one architecture that the image of a Result's FS is for. It is empty for
// a manifest list, for an image that names none, and for files from anywhere else.
//
// It is kept as the zip file's comment, which an operator that shares the cache need not know of.
func Architecture(files fs.FS) string {
	if archive, ok := files.(*zip.Reader); ok {
		return archive.Comment
	}
	return ""
}

// architectureOf reads the architecture of an image that is not from a manifest list. valid is
// false if its configuration is not that of a container image.
func (s *source) architectureOf(ctx context.Context, img *image) (architecture string, valid bool, err error) {
	if img.config == nil {
		return "", true, nil
	}
	var config struct {
		Architecture string `json:"architecture"`
	}
	err = s.readLayer(ctx, *img.config, func(r io.Reader) error {
		valid = json.NewDecoder(egress.Limit(r, maxDocumentBytes)).Decode(&config) == nil
		return nil
	})
	if config.Architecture == "unknown" {
		return "", valid, err
	}
	return config.Architecture, valid, err
}
