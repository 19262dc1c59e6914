package pyramid

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"math"
	"slices"
	"sync"

	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/upstream"
)

// maxWitnessRanges bounds the ranges that are read again to recognise an archive.
const maxWitnessRanges = 32

// remoteArchive reads a PMTiles file by ranges, all from the same state of it.
type remoteArchive struct {
	web     *upstream.Client
	address string
	start   []byte
	edition string
	renewal memo.Flights[upstream.Version, struct{}]

	lock    sync.Mutex
	version upstream.Version
	// witnesses are the ranges last read.
	witnesses []witnessRange
}

type witnessRange struct {
	span
	checksum uint32
}

func openPMTilesURL(ctx context.Context, address string, web *upstream.Client) (*Pyramid, error) {
	reply, err := web.Get(ctx, upstream.Request{URL: address, Length: pmtilesStartBytes, Check: checkPMTiles})
	if reply.Body == nil {
		return nil, cmp.Or(err, errors.New("there is nothing at that address"))
	}
	a := &remoteArchive{web: web, address: address, start: reply.Body, version: reply.Version}
	a.edition = digest(a.start, a.version)
	p, err := openPMTiles(ctx, a.start, cmp.Or(uint64(a.version.SizeBytes), math.MaxUint64), a.read)
	if err == nil {
		p.Edition = a.edition
		p.remote = true
	}
	return p, err
}

func checkPMTiles(start []byte) error {
	if !bytes.HasPrefix(start, []byte("PMTiles")) {
		return errors.New("it is not a PMTiles archive")
	}
	return nil
}

func (a *remoteArchive) state() (upstream.Version, []witnessRange) {
	a.lock.Lock()
	defer a.lock.Unlock()
	return a.version, slices.Clone(a.witnesses)
}

func (a *remoteArchive) request(at span, version upstream.Version) upstream.Request {
	return upstream.Request{
		URL:       a.address,
		Offset:    int64(at.Offset),
		Length:    int64(at.Length),
		Version:   version,
		Edition:   a.edition,
		MustExist: true,
	}
}

// read is a rangeReader.
func (a *remoteArchive) read(ctx context.Context, at span, unpack func([]byte) ([]byte, error)) ([]byte, error) {
	version, _ := a.state()
	data, err := a.download(ctx, at, unpack)
	if errors.Is(err, upstream.ErrChanged) {
		if _, err := a.renewal.Do(ctx, version, a.renew); err != nil {
			return nil, err
		}
		data, err = a.download(ctx, at, unpack)
	}
	if err != nil {
		return nil, err
	}
	a.lock.Lock()
	a.witnesses = append(a.witnesses, witnessRange{at, crc32.ChecksumIEEE(data)})
	a.witnesses = a.witnesses[max(0, len(a.witnesses)-maxWitnessRanges):]
	a.lock.Unlock()
	return unpack(data)
}

func (a *remoteArchive) download(ctx context.Context, at span, unpack func([]byte) ([]byte, error)) ([]byte, error) {
	version, witnesses := a.state()
	request := a.request(at, version)
	request.Check = func(body []byte) error {
		if uint64(len(body)) != at.Length {
			return errDamagedArchive
		}
		_, err := unpack(body)
		return err
	}
	if version.HasValidator() {
		request.MaxAge = tileMaxAge
	} else {
		// Only its bytes can tell, and what an earlier run cached may be of another state.
		request.ConfirmBody = func(ctx context.Context) error {
			_, err := a.recognise(ctx, witnesses[max(0, len(witnesses)-1):])
			return err
		}
	}
	reply, err := a.web.Get(ctx, request)
	return reply.Body, err
}

// renew takes on the host's new version if it is the same archive, as when that is uploaded again.
func (a *remoteArchive) renew(ctx context.Context) (struct{}, error) {
	_, witnesses := a.state()
	version, err := a.recognise(ctx, witnesses)
	if err == nil {
		a.lock.Lock()
		a.version = version
		a.lock.Unlock()
	}
	return struct{}{}, err
}

// recognise returns the host's present version if the file's size, its start and some ranges are as they were.
func (a *remoteArchive) recognise(ctx context.Context, witnesses []witnessRange) (upstream.Version, error) {
	known, _ := a.state()
	version := upstream.Version{SizeBytes: known.SizeBytes}
	start := witnessRange{span{0, pmtilesStartBytes}, crc32.ChecksumIEEE(a.start)}
	for _, witness := range append([]witnessRange{start}, witnesses...) {
		reply, err := a.web.Fetch(ctx, a.request(witness.span, version))
		if err != nil {
			return version, err
		}
		if crc32.ChecksumIEEE(reply.Body) != witness.checksum {
			return version, upstream.FailureAt(a.address, upstream.ErrChanged)
		}
		version = reply.Version
	}
	return version, nil
}
