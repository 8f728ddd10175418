package manifestfile

import (
	"errors"
	"fmt"
	"io/fs"
)

// Problem is something wrong at a line of a file. Line is 0 where it is not known.
type Problem struct {
	Line    int
	Message string
}

func (p *Problem) Error() string {
	if p.Line == 0 {
		return p.Message
	}
	return fmt.Sprintf("line %d: %s", p.Line, p.Message)
}

// ErrDuplicate is within the error for an object that one file gives twice.
var ErrDuplicate = errors.New("already defined")

// FileError is an error with its place. Line is 0 for one about the file as a whole.
type FileError struct {
	File string
	Line int
	Err  error
}

func (e *FileError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *FileError) Unwrap() error { return e.Err }

// Errorf returns a *FileError.
func Errorf(file string, line int, format string, args ...any) error {
	return &FileError{File: file, Line: line, Err: fmt.Errorf(format, args...)}
}

// InFile returns a *FileError for an error in reading or decoding a file.
func InFile(file string, err error) error {
	if problem, ok := errors.AsType[*Problem](err); ok && problem.Line != 0 {
		return Errorf(file, problem.Line, "%s", problem.Message)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &FileError{File: file, Err: err}
}
