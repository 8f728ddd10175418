package build

// source is something that a component's manifests come from.
type source interface {
	// render returns the source's documents, in the order in which their objects are taken. With an
	// error, it still returns those that it could render.
	render() ([]document, error)
}

// document is YAML or JSON text that holds any number of manifests.
type document struct {
	// name tells the author where the text is from. If its last element starts with a run level, as
	// in 0000_50_name.yaml, it also names the file in the release.
	name    string
	content []byte
}

// sourceAt returns the source for a path in Sources, which a component lists under "from".
func (b *builder) sourceAt(path string) source {
	return folder{files: b.Sources, filesName: b.SourcesName, path: path}
}
