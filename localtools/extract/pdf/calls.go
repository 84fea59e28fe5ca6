package pdf

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/samyfodil/wazy/api"
)

// A pdfiumModule calls PDFium's C functions directly. Placing a document's words
// takes millions of calls, and go-pdfium's wrappers lock, allocate and make
// several more for each.
type pdfiumModule struct {
	lookUp reflect.Value // the module's method ExportedFunction, whose types are internal to go-pdfium
	memory api.Memory
	byName map[string]pdfiumFunc
	stack  [9]uint64
	// out is the address of room for the values that a function returns through pointers.
	out uint64
	// err is the first failure. After it, every call returns 0.
	err error
}

// A pdfiumFunc is one function of the module.
type pdfiumFunc struct {
	module   *pdfiumModule
	function api.Function
}

const pdfiumOutBytes = 256

// errEngineChanged can only follow an upgrade of go-pdfium or wazy.
var errEngineChanged = errors.New("go-pdfium no longer keeps wazy's module in the field Module, with the methods Memory and ExportedFunction")

// newPDFiumModule reaches for the module by reflection, which ties this file to
// the versions of go-pdfium and wazy that go.mod names.
func newPDFiumModule(instance pdfium.Pdfium) (*pdfiumModule, error) {
	holder := reflect.Indirect(reflect.ValueOf(instance.GetImplementation()))
	if holder.Kind() != reflect.Struct || !holder.FieldByName("Module").IsValid() {
		return nil, errEngineChanged
	}
	module := holder.FieldByName("Module")
	getMemory, lookUp := module.MethodByName("Memory"), module.MethodByName("ExportedFunction")
	if !getMemory.IsValid() || !lookUp.IsValid() {
		return nil, errEngineChanged
	}
	memory, ok := reflect.TypeAssert[api.Memory](getMemory.Call(nil)[0])
	if !ok {
		return nil, errEngineChanged
	}
	m := &pdfiumModule{lookUp: lookUp, memory: memory, byName: map[string]pdfiumFunc{}}
	m.out = m.allocate(pdfiumOutBytes)
	return m, m.err
}

// function looks a function up, which a loop over words or objects does beforehand.
func (m *pdfiumModule) function(name string) pdfiumFunc {
	f, ok := m.byName[name]
	if !ok {
		found, _ := reflect.TypeAssert[api.Function](m.lookUp.Call([]reflect.Value{reflect.ValueOf(name)})[0])
		f = pdfiumFunc{m, found}
		m.byName[name] = f
	}
	return f
}

// call returns a pointer, a handle or a truth value.
func (f pdfiumFunc) call(args ...uint64) uint64 { return uint64(uint32(f.bits(args))) }

func (f pdfiumFunc) int(args ...uint64) int { return int(int32(f.bits(args))) }

func (f pdfiumFunc) double(args ...uint64) float32 { return float32(api.DecodeF64(f.bits(args))) }

func (f pdfiumFunc) bits(args []uint64) uint64 {
	m := f.module
	if m.err != nil {
		return 0
	}
	copy(m.stack[:], args)
	m.err = f.function.CallWithStack(context.Background(), m.stack[:])
	if m.err != nil {
		return 0
	}
	return m.stack[0]
}

func (m *pdfiumModule) call(name string, args ...uint64) uint64 {
	return m.function(name).call(args...)
}

func (m *pdfiumModule) int(name string, args ...uint64) int { return m.function(name).int(args...) }

// count is for the functions that count things, and return -1 if they cannot.
func (m *pdfiumModule) count(name string, args ...uint64) uint64 {
	return uint64(max(m.int(name, args...), 0))
}

// outInt, outFloat and outDouble return the nth value of their type at out.
func (m *pdfiumModule) outInt(n uint32) uint32 {
	value, _ := m.memory.ReadUint32Le(uint32(m.out) + 4*n)
	return value
}

func (m *pdfiumModule) outFloat(n uint32) float32 { return math.Float32frombits(m.outInt(n)) }

func (m *pdfiumModule) outDouble(n uint32) float32 {
	value, _ := m.memory.ReadFloat64Le(uint32(m.out) + 8*n)
	return float32(value)
}

// allocate returns the address of zeroed memory, which the caller frees.
func (m *pdfiumModule) allocate(size uint64) uint64 {
	address := m.call("malloc", max(size, 1))
	if address == 0 && m.err == nil {
		m.err = fmt.Errorf("no room for %d bytes", size)
	}
	clear(m.bytes(address, size))
	return address
}

func (m *pdfiumModule) free(address uint64) { m.call("free", address) }

// bytes is a view of the module's memory that lasts until the next call.
func (m *pdfiumModule) bytes(address, size uint64) []byte {
	if m.err != nil {
		return nil
	}
	view, _ := m.memory.Read(uint32(address), uint32(size))
	return view
}

// key returns the address of a short C string, which lasts until the next one.
func (m *pdfiumModule) key(name string) uint64 {
	address := m.out + pdfiumOutBytes/2
	copy(m.bytes(address, pdfiumOutBytes/2), name+"\x00")
	return address
}

// text calls a function whose last arguments are a buffer for UTF-16 and its size.
func (m *pdfiumModule) text(name string, args ...uint64) string {
	const terminator = 2
	size := m.call(name, append(args, 0, 0)...)
	if size <= terminator {
		return ""
	}
	buffer := m.allocate(size)
	defer m.free(buffer)
	m.call(name, append(args, buffer, size)...)
	encoded := m.bytes(buffer, size-terminator)
	units := make([]uint16, len(encoded)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(encoded[2*i:])
	}
	return string(utf16.Decode(units))
}
