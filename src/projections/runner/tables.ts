import type { Connection } from "../../events/connection.js";

/** One generation of the projections' tables. `{name}` in SQL stands for that generation's table. */
export class Tables {
  private readonly resolved = new Map<string, string>();

  /** The live generation has no suffix. */
  constructor(
    readonly connection: Connection,
    readonly suffix: string = "",
  ) {}

  resolve(template: string): string {
    let sql = this.resolved.get(template);
    if (sql === undefined) {
      sql = template.replace(/\{(\w+)\}/g, `$1${this.suffix}`);
      this.resolved.set(template, sql);
    }
    return sql;
  }

  run(sql: string, ...values: unknown[]): number {
    return this.connection.run(this.resolve(sql), ...values);
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.connection.get<Row>(this.resolve(sql), ...values);
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.connection.all<Row>(this.resolve(sql), ...values);
  }

  value<Value>(sql: string, ...values: unknown[]): Value | undefined {
    return this.connection.value<Value>(this.resolve(sql), ...values);
  }

  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.connection.column<Value>(this.resolve(sql), ...values);
  }
}
