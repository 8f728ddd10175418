package startflags

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
)

// FromContainer reads what an operator's container is started with. configMap, which may be nil, is
// what its --flags-dir holds.
//
// The operator may be upstream's or a later one, so unknown flags are passed over. The error lists the
// values that cannot be used, and the rest is read all the same.
func FromContainer(container corev1.Container, configMap *corev1.ConfigMap) (Flags, Environment, error) {
	var f Flags
	var errs []error
	flags := pflag.NewFlagSet("start", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	f.Register(flags)
	err := flags.ParseAll(slices.Concat(container.Command, container.Args), func(flag *pflag.Flag, value string) error {
		errs = append(errs, flags.Set(flag.Name, value))
		return nil
	})
	errs = append(errs, err)

	if configMap != nil && f.FlagsDir != "" {
		files := map[string][]byte{}
		maps.Copy(files, configMap.BinaryData)
		for name, content := range configMap.Data {
			files[name] = []byte(content)
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if flags.Lookup(name) == nil {
				continue
			}
			if err := setFromFile(flags, name, files[name]); err != nil {
				errs = append(errs, fmt.Errorf("configmap %s: %w", configMap.Name, err))
			}
		}
	}

	// A variable that comes from another object cannot be known here, and counts as unset.
	env := ReadEnvironment(func(name string) (string, bool) {
		for _, variable := range slices.Backward(container.Env) {
			if variable.Name == name {
				return variable.Value, variable.ValueFrom == nil
			}
		}
		return "", false
	})
	return f, env, errors.Join(errs...)
}
