package release

import (
	"os"
	"path"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Load reads the payload in dir, which stands for image, and selects for a feature set.
func Load(dir, image, featureSet string) (*Release, error) {
	loaded, err := payload.Load(os.DirFS(dir), payload.Options{Image: image, Profile: Profile})
	if err != nil {
		return nil, err
	}
	r := &Release{Dir: dir, Image: image, Version: loaded.Version, Customizable: loaded.Extensions[names.DeclarationsKey] != ""}
	for _, m := range loaded.Select(payload.Filter{Profile: Profile, FeatureSet: featureSet}) {
		o := Object{ID: m.ID, APIVersion: m.Version, File: path.Base(m.File), CreateOnly: m.CreateOnly(), JSON: m.JSON()}
		o.Level, o.Component = m.RunLevel()
		o.Delete, _ = m.Removal() // A bad value is for the operator to report.
		r.Objects = append(r.Objects, o)
	}
	return r, nil
}
