package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/newfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
)

const backupHeader = "# Helm's release records. They may hold secrets. To put them back: kubectl create -f FILE\n"

// SaveRecords writes the records of the Helm releases to a new file, if there are any. A file that exists is
// never changed, and will do only if it holds every one of them, as after an adoption that was interrupted.
func (a *Adoption) SaveRecords(ctx context.Context, cluster *kube.Client, file string) (count int, err error) {
	var documents [][]byte
	for _, release := range a.Releases {
		if err := release.checkUnchanged(ctx, cluster); err != nil {
			return 0, err
		}
		for _, r := range release.records {
			object, err := r.read(ctx, cluster)
			if err != nil {
				return 0, err
			}
			metadata, _ := object.Object["metadata"].(map[string]any)
			for _, field := range []string{"uid", "resourceVersion", "creationTimestamp", "managedFields"} {
				delete(metadata, field)
			}
			document, err := manifestfile.ToYAML(object.Object)
			if err != nil {
				return 0, err
			}
			documents = append(documents, append([]byte("---\n"), document...))
		}
	}
	if len(documents) == 0 {
		return 0, nil
	}
	err = newfile.Write(file, append([]byte(backupHeader), bytes.Join(documents, nil)...))
	if errors.Is(err, fs.ErrExist) {
		saved, _ := os.ReadFile(file) // One that cannot be read holds none of them.
		if slices.ContainsFunc(documents, func(document []byte) bool { return !bytes.Contains(saved, document) }) {
			return 0, fmt.Errorf("%s exists, and does not hold Helm's records as they are now: name another file with --helm-backup", file)
		}
	} else if err != nil {
		return 0, fmt.Errorf("saving Helm's records: %w", err)
	}
	return len(documents), nil
}
