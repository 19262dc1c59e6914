package main

import (
	"errors"
	"path"
	"strings"

	"gnomon/internal/format/gltf"
	"gnomon/internal/state/scenefile"
	"gnomon/scene"
)

var errNotDropped = errors.New("drop that file with it, or their folder")

// modelFiles reads a model and the files that it names.
type modelFiles struct {
	job *job
	url string
	// used has the path of each dropped file that was read.
	used []string
}

func (f *modelFiles) parse() (*gltf.File, error) {
	data, err := f.job.read(f.url, "", gltf.MaxBytes)
	if err != nil {
		return nil, err
	}
	return gltf.Parse(data, f.readBeside)
}

func (f *modelFiles) readBeside(relative string) ([]byte, error) {
	model, dropped := strings.CutPrefix(f.url, scene.DroppedPrefix)
	if !dropped {
		return f.job.read(f.url, relative, gltf.MaxBytes)
	}
	found, ok := scenefile.Locate(f.job.droppedWith(model), model, path.Join(path.Dir(model), relative))
	if !ok {
		return nil, errNotDropped
	}
	f.used = append(f.used, found)
	return f.job.read(scene.DroppedPrefix+found, "", gltf.MaxBytes)
}

// droppedWith returns the paths of the files that came with one. They share its first folder.
func (j *job) droppedWith(file string) []string {
	drop, _, _ := strings.Cut(file, "/")
	list := j.client.Call("pathsIn", drop+"/")
	paths := make([]string, list.Length())
	for i := range paths {
		paths[i] = list.Index(i).String()
	}
	return paths
}

// locate returns the path of the dropped file that the job's URL means.
func (j *job) locate() (string, error) {
	wanted := strings.TrimPrefix(j.URL, scene.DroppedPrefix)
	found, ok := scenefile.Locate(j.droppedWith(wanted), wanted, wanted)
	if !ok {
		return "", errNotDropped
	}
	return found, nil
}

// needs returns the paths of the dropped files that the job's model reads.
func (j *job) needs() ([]string, error) {
	files := modelFiles{job: j, url: j.URL, used: []string{}}
	_, err := files.parse()
	return files.used, err
}
