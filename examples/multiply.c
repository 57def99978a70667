/* Multiplies two matrices wherever that is quickest, and says where that was. */
#include <stdio.h>

#include <breakeven/breakeven.h>

int main(void) {
    const double a[2][3] = {{1, 2, 3}, {4, 5, 6}};
    const double b[3][2] = {{1, 0}, {0, 1}, {1, 1}};
    double c[2][2];

    const be_options options = {.size = sizeof options, .use_profile = true};
    be_context *context = NULL;
    be_error error;
    if (be_open(&options, &context, &error) != BE_OK ||
        be_gemm(context, BE_F64, 2, 2, 3, a, b, c, &error) != BE_OK) {
        fprintf(stderr, "%s\n", error.message);
        be_close(context);
        return 1;
    }
    printf("%g %g\n%g %g\n%s\n", c[0][0], c[0][1], c[1][0], c[1][1], be_last_choice(context));
    be_close(context);
    return 0;
}
