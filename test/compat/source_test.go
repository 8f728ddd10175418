package compat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const module = "github.com/clusterversionoperator/cluster-version-operator/"

// sourcePackage is one of the project's packages, type-checked without its tests.
type sourcePackage struct {
	*types.Package
	files []*ast.File
	info  *types.Info
}

// loadPackages type-checks the project's packages that make up the programs and pkg/. It takes their
// imports from the build cache. It leaves out the sandbox, whose use of a name does not show that the
// operator knows it.
func loadPackages(root string) ([]sourcePackage, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", "list", "-trimpath", "-buildvcs=false", "-export", "-deps", "-json=ImportPath,Dir,GoFiles,Export", "./cmd/...", "./pkg/...")
	cmd.Dir, cmd.Stderr = root, &stderr
	listing, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	positions, compiled := token.NewFileSet(), map[string]string{}
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })}
	var packages []sourcePackage
	// Each package is listed after those that it imports.
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var listed struct {
			ImportPath, Dir, Export string
			GoFiles                 []string
		}
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		compiled[listed.ImportPath] = listed.Export
		if !strings.HasPrefix(listed.ImportPath, module) || slices.Contains(strings.Split(listed.ImportPath, "/"), "sandbox") {
			continue
		}
		p := sourcePackage{info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}}
		for _, name := range listed.GoFiles {
			file, err := parser.ParseFile(positions, filepath.Join(listed.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			p.files = append(p.files, file)
		}
		if p.Package, err = config.Check(listed.ImportPath, positions, p.files, p.info); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

func (b *build) source(t *testing.T) []sourcePackage {
	t.Helper()
	packages, err := b.packages()
	testenv.Must(t, err)
	return packages
}

// usedStrings returns the constant strings that match a pattern. A constant that is declared and
// never used does not count.
func (b *build) usedStrings(t *testing.T, pattern string) sets.Set[string] {
	found, wanted := sets.New[string](), regexp.MustCompile(pattern)
	for _, p := range b.source(t) {
		for _, file := range p.files {
			ast.Inspect(file, func(node ast.Node) bool {
				if expr, ok := node.(ast.Expr); ok {
					if value := p.info.Types[expr].Value; value != nil && value.Kind() == constant.String && wanted.MatchString(constant.StringVal(value)) {
						found.Insert(constant.StringVal(value))
					}
				}
				declaration, ok := node.(*ast.GenDecl)
				return !ok || declaration.Tok != token.CONST
			})
		}
	}
	return found
}
