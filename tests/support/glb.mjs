// The two chunks of a .glb, apart and together.

export function splitGlb(glb) {
    const jsonEnd = 20 + glb.readUInt32LE(12);
    return {json : JSON.parse(glb.toString('utf8', 20, jsonEnd)), binary : glb.subarray(jsonEnd + 8)};
}

export function joinGlb({json, binary}) {
    const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
    const chunk = (type, bytes, fill) => {
        const padding = Buffer.alloc(-bytes.length & 3, fill);
        return Buffer.concat([ words(bytes.length + padding.length), Buffer.from(type), bytes, padding ]);
    };
    const chunks = Buffer.concat([ chunk('JSON', Buffer.from(JSON.stringify(json)), ' '), chunk('BIN\0', binary, 0) ]);
    return Buffer.concat([ Buffer.from('glTF'), words(2, 12 + chunks.length), chunks ]);
}
