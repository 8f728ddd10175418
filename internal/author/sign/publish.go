package sign

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
)

// SignInto adds a signature of image to the store in dir, beside any others, and returns its file.
// If the store has one by this signer already, it returns that.
func (s *Signer) SignInto(dir, image string) (file string, added bool, err error) {
	signed, err := s.Sign(image)
	if err != nil {
		return "", false, err
	}
	_, digest, _ := strings.Cut(image, "@")
	for n := 1; n <= signature.MaxPerStore; n++ {
		file = filepath.Join(dir, signature.Path(digest, n))
		existing, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			if err = createWhole(file, signed); !errors.Is(err, fs.ErrExist) {
				return file, err == nil, err
			}
		} else if err != nil || s.Made(existing, digest) {
			return file, false, err
		}
	}
	return "", false, fmt.Errorf("%s has %d signatures already, and a verifier reads no more", filepath.Dir(file), signature.MaxPerStore)
}

// createWhole makes a file appear complete or not at all, and never replaces another signer's.
func createWhole(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(file), ".signature-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.Write(content)
	if err = errors.Join(err, temp.Chmod(0o644), temp.Close()); err != nil {
		return err
	}
	return os.Link(temp.Name(), file)
}

// ConfigMap returns a signature of image in the form that a cluster keeps. Its name is particular
// to the image and the signer, so that applying it replaces no other signature.
func (s *Signer) ConfigMap(image string) (*corev1.ConfigMap, error) {
	signed, err := s.Sign(image)
	if err != nil {
		return nil, err
	}
	_, digest, _ := strings.Cut(image, "@")
	return &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: signature.Namespace, Labels: map[string]string{signature.Label: ""},
			Name: fmt.Sprintf("signature-%.23s-%016x", strings.Replace(digest, ":", "-", 1), s.entity.PrimaryKey.KeyId),
		},
		BinaryData: signature.Save(nil, digest, [][]byte{signed}),
	}, nil
}
