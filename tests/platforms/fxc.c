// Compiles files named SHADER.ENTRY.STAGE.….hlsl as wgpu does, and says how long each took.

#include <d3dcompiler.h>
#include <stdio.h>
#include <string.h>

static int compile(const char *name) {
    char entry[64], stage[16];
    wchar_t path[MAX_PATH];
    if (sscanf(name, "%*[^.].%63[^.].%15[^.]", entry, stage) != 2) {
        printf("%s: not a name of that form\n", name);
        return 0;
    }
    mbstowcs(path, name, MAX_PATH);
    const char *profile = !strcmp(stage, "Vertex") ? "vs_5_1" : !strcmp(stage, "Fragment") ? "ps_5_1" : "cs_5_1";
    ID3DBlob *code = NULL, *messages = NULL;
    DWORD began = GetTickCount();
    if (FAILED(D3DCompileFromFile(path, NULL, NULL, entry, profile, D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &messages))) {
        printf("FAILED %s: %s\n", name, messages ? (char *)messages->lpVtbl->GetBufferPointer(messages) : "");
        return 0;
    }
    printf("%.1f s, %s\n", (GetTickCount() - began) / 1000.0, name);
    return 1;
}

int main(int count, char **names) {
    int failures = 0;
    for (int index = 1; index < count; index++) {
        failures += !compile(names[index]);
        fflush(stdout);
    }
    return failures > 0;
}
