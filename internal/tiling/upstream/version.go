package upstream

import (
	"crypto/sha256"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// ErrChanged says that a file does not have the version that was asked for.
var ErrChanged = errors.New("the file has changed since it was opened: restart Gnomon to use the new one")

// Version identifies a version of a file, from the reply to a range request. What the host does not send is zero.
type Version struct {
	// Validator is a hash of the ETag, or else of the Last-Modified.
	Validator [16]byte
	SizeBytes int64
}

// HasValidator reports whether any change to the file would show.
func (v Version) HasValidator() bool { return v.Validator != [16]byte{} }

func (v Version) matches(other Version) bool {
	sameSize := v.SizeBytes == 0 || v.SizeBytes == other.SizeBytes
	return sameSize && (!v.HasValidator() || v.Validator == other.Validator)
}

func versionOf(response *http.Response) (v Version) {
	if validator := validatorOf(response.Header); validator != "" {
		hash := sha256.Sum256([]byte(validator))
		copy(v.Validator[:], hash[:])
	}
	if response.StatusCode == http.StatusOK {
		v.SizeBytes = max(response.ContentLength, 0)
		return v
	}
	_, size, _ := strings.Cut(response.Header.Get("Content-Range"), "/")
	v.SizeBytes, _ = strconv.ParseInt(size, 10, 64) // it may be a *
	return v
}

// validatorOf distrusts the date of a file that has only just changed, since it may change again
// within that second (RFC 9110, 8.8.2.2). Some hosts give the present time for every file.
func validatorOf(header http.Header) string {
	if tag := header.Get("ETag"); tag != "" {
		return strings.TrimPrefix(tag, "W/")
	}
	modified, modifiedErr := http.ParseTime(header.Get("Last-Modified"))
	now, nowErr := http.ParseTime(header.Get("Date"))
	if modifiedErr != nil || nowErr == nil && now.Sub(modified).Abs() <= time.Second {
		return ""
	}
	return modified.String()
}

// servesRange checks that a response is the requested range. A whole file passes if it fits in a range at its start.
func servesRange(response *http.Response, offset, length int64) bool {
	if response.StatusCode == http.StatusOK {
		return offset == 0 && response.ContentLength <= length
	}
	served := response.Header.Get("Content-Range")
	return served == "" || strings.HasPrefix(served, "bytes "+strconv.FormatInt(offset, 10)+"-")
}
